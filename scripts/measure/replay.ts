// Replays real edits as patches and as scripts, by default and with `agent`, and counts what is
// refused or noted. Arguments: --show prints each such edit; a word keeps the paths that have it.
import { extname } from "node:path";
import { renderNotes } from "../../lib/answer/note.ts";
import { applyForHost, applyPatch, type FileChange, type Note } from "../../lib/mod.ts";
import { patchOf } from "../../lib/testing/inputs.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { groupNearby, hunkLines, surround } from "../../lib/text/diff.ts";
import type { Document, Span } from "../../lib/text/document.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { decode } from "../../lib/text/utf8.ts";
import { CONTEXT, type RealEdit, realEdits } from "./real_edits.ts";

interface Outcome {
  /** `syntax` is the syntax gate, which has a measurement of its own. */
  refusedBy?: "rule" | "syntax";
  text: string;
  notes: Note[];
  changes?: FileChange[];
}

type Options = { root: string; agent: boolean; dryRun: true; keepChanges: true };

const shows = Deno.args.includes("--show");
const wanted = Deno.args.find((argument) => argument !== "--show") ?? "";

function linesOf(document: Document, { start, end }: Span): string[] {
  return Array.from({ length: end - start }, (_, i) => document.line(start + i));
}

/** Three lines, or as many more as it takes to name one place, as `apply_patch` asks of a model. */
function contextFor({ before, differences }: RealEdit): number {
  const text = `\n${joinLines(before.lines())}`;
  for (let context = CONTEXT;; context++) {
    const isUnique = groupNearby(differences, context).every((hunk) => {
      const old = `\n${joinLines(linesOf(before, surround(hunk, context, before.lineCount)))}`;
      return text.indexOf(old) === text.lastIndexOf(old);
    });
    if (isUnique) return context;
  }
}

function asPatch(edit: RealEdit): string {
  const { path, before, after, differences } = edit;
  const context = contextFor(edit);
  const body = groupNearby(differences, context).flatMap((hunk) => {
    const span = surround(hunk, context, before.lineCount);
    const lines = hunkLines(hunk, span)
      .map(({ sign, index }) => sign + (sign === "+" ? after : before).line(index));
    return ["@@", ...lines, ...span.end === before.lineCount ? ["*** End of File"] : []];
  });
  return patchOf(`*** Update File: ${path}`, body.join("\n"));
}

function asScript({ path, before, after, differences }: RealEdit): string {
  const commands = differences.map(({ before: { start, end }, after: fresh }) => {
    const value = JSON.stringify(joinLines(linesOf(after, fresh)));
    if (start === end) {
      return `add ${start < before.lineCount ? before.row(start) : "EOF"} ${value}`;
    }
    return `type ${before.row(start)}${end - start > 1 ? `..${before.row(end - 1)}` : ""} ${value}`;
  });
  return joinLines([`in ${path}`, ...commands]);
}

/** The lines that the edit should leave. */
function intended({ before, after, differences }: RealEdit): string {
  const lines = before.lines();
  for (const { before: old, after: fresh } of differences.toReversed()) {
    lines.splice(old.start, old.end - old.start, ...linesOf(after, fresh));
  }
  return joinLines(lines);
}

async function runPatch(input: string, options: Options): Promise<Outcome> {
  const result = await applyPatch(input, options);
  const { error } = result.instructions[0];
  const cause = error?.kind === "doubt" && error.doubt === "syntax-broken" ? "syntax" : "rule";
  return { ...result, refusedBy: result.status === "failed" ? cause : undefined };
}

async function runScript(input: string, options: Options): Promise<Outcome> {
  const result = await applyForHost(input, options);
  const cause = result.failures[0]?.reason === "language-syntax" ? "syntax" : "rule";
  return { ...result, text: result.diagnostic, refusedBy: result.diagnostic ? cause : undefined };
}

/** The rows of the table that an outcome counts in. */
function findingsOf(edit: RealEdit, { refusedBy, notes, changes }: Outcome): string[] {
  if (refusedBy) return [refusedBy === "rule" ? "refused" : "refused by the syntax gate"];
  const kinds = notes.map(({ kind }) => kind).filter((kind) => kind !== "nothing-written");
  const bytes = changes?.[0]?.after?.bytes;
  const plain = (text: string) => text.replaceAll("\r", "").trim();
  const isRight = plain(bytes ? decode(bytes)! : edit.before.text) === plain(intended(edit));
  return [...kinds.map((kind) => `note: ${kind}`), ...isRight ? [] : ["another result"]];
}

const FORMS = [
  { name: "patch", write: asPatch, run: runPatch },
  { name: "script", write: asScript, run: runScript },
];
const COLUMNS = FORMS.flatMap(({ name }) => [name, `${name} --agent`]);
const noCounts = () => Object.fromEntries(COLUMNS.map((column) => [column, 0]));
const counts: Record<string, Record<string, number>> = { edits: noCounts(), refused: noCounts() };
const extensions: Record<string, number> = {};

function count(finding: string, column: string): void {
  (counts[finding] ??= noCounts())[column]++;
}

for await (const edit of realEdits()) {
  if (!edit.path.includes(wanted)) continue;
  extensions[extname(edit.path)] = (extensions[extname(edit.path)] ?? 0) + 1;
  await inTree({ [edit.path]: edit.before.content }, async (root) => {
    for (const { name, write, run } of FORMS) {
      const input = write(edit);
      for (const agent of [false, true]) {
        const column = agent ? `${name} --agent` : name;
        const outcome = await run(input, { root, agent, dryRun: true, keepChanges: true });
        const findings = findingsOf(edit, outcome);
        for (const finding of ["edits", ...findings]) count(finding, column);
        if (!shows || findings.length === 0) continue;
        const feedback = outcome.text + renderNotes(outcome.notes);
        console.log(`=== ${column}: ${findings.join(", ")}\n${input}${feedback}`);
      }
    }
  });
}
console.log("Edits by extension:", extensions);
console.table(counts);

const isMet = COLUMNS.every((column) =>
  counts.refused[column] <= (column.endsWith("--agent") ? 0.005 * counts.edits[column] : 0)
);
Deno.exit(isMet ? 0 : 1);
