import { formatTarget, isEdit, rowsOf, unquotePath } from "../script/command.ts";
import { cleanPath, parseScript, type Script } from "../script/parse.ts";
import type { Rejection, TargetAlias } from "../script/result.ts";
import type { Span } from "../text/document.ts";
import { groupBy } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import { Spliced } from "../text/splice.ts";

type Relation = NonNullable<Rejection["targetAliasRelation"]>;

/** A command's ROW or RANGE target, with the aliases of the file that is active there. */
interface RowTarget {
  command: number;
  path: string;
  text: string;
  source: Span;
  aliases: readonly TargetAlias[];
}

/** Follows the aliases, oldest first, from each row or range target of a script. */
export function followAliases(
  input: string,
  aliases: readonly TargetAlias[],
): { script: string; notes: Note[] } {
  const untouched = { script: input, notes: [] };
  if (aliases.length === 0) return untouched;
  const parsed = parseScript(input);
  const rewrites = rowTargets(parsed, aliases).flatMap(
    ({ path, text: written, source, aliases }) => {
      const text = aliases.reduce(
        (current, { before, after }) => isSameTarget(before, current) ? after : current,
        written,
      );
      const message = `target ${written} was replaced earlier, and was followed to ${text}`;
      const note: Note = { kind: "alias-followed", path, line: parseInt(text), message };
      return text === written ? [] : [{ ...source, text, note }];
    },
  );
  if (rewrites.length === 0) return untouched;
  const script = new Spliced(parsed.source, rewrites).text;
  if (parseScript(script).faults.length > 0) return untouched;
  return { script, notes: rewrites.map(({ note }) => note) };
}

/** For each command with a row or range, how its line numbers lie to those of the aliases. */
export function aliasRelations(
  input: string,
  aliases: readonly TargetAlias[],
): Map<number, Relation> {
  return new Map(
    rowTargets(parseScript(input), aliases).map(({ command, text, aliases }) => {
      const [first, last] = lineNumbers(text);
      const spans = aliases.map(({ before }) => lineNumbers(before));
      const tests: [Relation, (span: [number, number]) => boolean][] = [
        ["exact", ([start, end]) => start === first && end === last],
        ["contained", ([start, end]) => start <= first && last <= end],
        ["contains", ([start, end]) => first <= start && end <= last],
        ["overlap", ([start, end]) => first <= end && start <= last],
      ];
      return [command, tests.find(([, holds]) => spans.some(holds))?.[0] ?? "none"];
    }),
  );
}

function rowTargets({ commands, faults }: Script, aliases: readonly TargetAlias[]): RowTarget[] {
  if (faults.length > 0) return [];
  const byPath = groupBy(aliases, (alias) => alias.path);
  let path = "";
  return commands.flatMap((command): RowTarget[] => {
    if (!isEdit(command)) {
      path = command.op === "rm" ? "" : cleanPath(unquotePath(command.path) ?? command.path);
      return [];
    }
    if (!rowsOf(command.target)) return [];
    const text = formatTarget(command.target!);
    const aliases = byPath.get(path) ?? [];
    return [{ command: command.index, path, text, source: command.targetSource, aliases }];
  });
}

/** `R..R` is `R`. */
function isSameTarget(before: string, target: string): boolean {
  return before === target || (before.startsWith(target) && before === `${target}..${target}`);
}

function lineNumbers(target: string): [number, number] {
  const rows = target.split("..");
  return [parseInt(rows[0]), parseInt(rows.at(-1)!)];
}
