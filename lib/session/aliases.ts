import { formatTarget, isEdit, rowsOf, unquotePath } from "../script/command.ts";
import { cleanPath, parseScript, type Script } from "../script/parse.ts";
import type { Rejection, TargetAlias } from "../script/result.ts";
import { Document, type Span } from "../text/document.ts";
import { cached, groupBy } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import { type Splice, Spliced } from "../text/splice.ts";
import { readDocument, type ReadOptions } from "../search/read.ts";
import { RequestError } from "../fs/request_error.ts";

type Relation = NonNullable<Rejection["targetAliasRelation"]>;

/** A command's ROW or RANGE target, with the aliases of the file that is active there. */
interface RowTarget {
  command: number;
  /** Where the file is on disk, and its path after any `mv`. */
  file: string;
  path: string;
  text: string;
  source: Span;
  aliases: readonly TargetAlias[];
}

/** Whether the rows of a ROW or RANGE are at their own lines in a file. */
export type IsCurrent = (file: string, target: string) => boolean;

/**
 * Follows the aliases, oldest first, from each row or range target of a script. A target that is
 * current stays as it is, since a report or a read can have given it out again.
 */
export function followAliases(
  input: string,
  aliases: readonly TargetAlias[],
  isCurrent: IsCurrent,
): { script: string; notes: Note[] } {
  const untouched = { script: input, notes: [] };
  if (aliases.length === 0) return untouched;
  const parsed = parseScript(input);
  const rewrites: Splice[] = [];
  const notes: Note[] = [];
  for (const { file, path, text: written, source, aliases: own } of rowTargets(parsed, aliases)) {
    const text = own.reduce(
      (current, { before, after }) => isSameTarget(before, current) ? after : current,
      written,
    );
    if (text === written) continue;
    if (!isCurrent(file, written)) {
      const message = `target ${written} was replaced earlier, and was followed to ${text}`;
      notes.push({ kind: "alias-followed", path, line: parseInt(text), message });
      rewrites.push({ ...source, text });
    } else if (isCurrent(file, text)) {
      const message = `target ${written} is current, and was not followed to ${text}, ` +
        "which replaced it earlier";
      notes.push({ kind: "alias-ignored", path, line: parseInt(written), message });
    }
  }
  if (rewrites.length === 0) return { script: input, notes };
  const script = new Spliced(parsed.source, rewrites).text;
  return parseScript(script).faults.length > 0 ? untouched : { script, notes };
}

/** Looks rows up on disk, reading each file once. */
export function currentRows(options: ReadOptions): IsCurrent {
  const documents = new Map<string, Document>();
  const read = (file: string) => {
    try {
      return readDocument(file, options);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      // The script's own run will say what is wrong with the file.
      return new Document("");
    }
  };
  return (file, target) => {
    const document = cached(documents, file, () => read(file));
    return target.split("..").every((row) =>
      parseInt(row) <= document.lineCount && document.row(parseInt(row) - 1) === row
    );
  };
}

/**
 * The aliases of one script, in an order in which none leads into another. What one command wrote
 * can have the very row that another replaced, but then both have moved the same way.
 */
export function unchained(aliases: readonly TargetAlias[]): TargetAlias[] {
  const rank = ({ before, after }: TargetAlias) =>
    parseInt(after) > parseInt(before) ? -parseInt(before) : parseInt(before);
  return aliases.toSorted((a, b) => rank(a) - rank(b));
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
  let [file, path] = ["", ""];
  return commands.flatMap((command): RowTarget[] => {
    if (!isEdit(command)) {
      path = command.op === "rm" ? "" : cleanPath(unquotePath(command.path) ?? command.path);
      if (command.op !== "mv") file = path;
      return [];
    }
    if (!rowsOf(command.target)) return [];
    const text = formatTarget(command.target!);
    const aliases = byPath.get(path) ?? [];
    return [{ command: command.index, file, path, text, source: command.targetSource, aliases }];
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
