// Replays real edits as patches and as scripts, with default settings, and counts what is refused or
// noted. Arguments: --show prints each such edit; a word keeps the paths that have it.
import { extname } from "node:path";
import { renderNotes } from "../../lib/answer/note.ts";
import { type EditResult, openWorkspace } from "../../lib/mod.ts";
import { patchOf } from "../../lib/testing/inputs.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { groupNearby, hunkLines, surround } from "../../lib/text/diff.ts";
import type { Document, Span } from "../../lib/text/document.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { decode } from "../../lib/text/utf8.ts";
import { CONTEXT, intended, type RealEdit, realEdits } from "./real_edits.ts";

/** Of the edits in each form. */
const MAX_SHARE_REFUSED = 1 / 1000;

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

/** The rows of the table that a result counts in. */
function findingsOf(edit: RealEdit, { succeeded, text, notes, changes }: EditResult): string[] {
  if (!succeeded) return ["refused", `refused: ${/\(doubt: (.*)\)/.exec(text)?.[1] ?? "other"}`];
  const kinds = notes.map(({ kind }) => kind).filter((kind) => kind !== "nothing-written");
  const bytes = changes?.[0]?.after?.bytes;
  const plain = (text: string) => text.replaceAll("\r", "").trim();
  const isRight = plain(bytes ? decode(bytes)! : edit.before.text) === plain(intended(edit));
  return [...kinds.map((kind) => `note: ${kind}`), ...isRight ? [] : ["another result"]];
}

const FORMS = { patch: asPatch, script: asScript };
const noCounts = (): Record<string, number> => ({ patch: 0, script: 0 });
const counts: Record<string, Record<string, number>> = {
  "edits": noCounts(),
  "refused": noCounts(),
  "another result": noCounts(),
};
const extensions: Record<string, number> = {};

for await (const edit of realEdits()) {
  if (!edit.path.includes(wanted)) continue;
  extensions[extname(edit.path)] = (extensions[extname(edit.path)] ?? 0) + 1;
  await inTree({ [edit.path]: edit.before.content }, async (root) => {
    for (const [form, write] of Object.entries(FORMS)) {
      const input = write(edit);
      const result = await openWorkspace({ root }).edit(input, { dryRun: true, keepChanges: true });
      const findings = findingsOf(edit, result);
      for (const finding of ["edits", ...findings]) (counts[finding] ??= noCounts())[form]++;
      if (!shows || findings.length === 0) continue;
      const feedback = result.text + renderNotes(result.notes);
      console.log(`=== ${form}: ${findings.join(", ")}\n${input}${feedback}`);
    }
  });
}
console.log("Edits by extension:", extensions);
console.table(counts);

const isMet = Object.keys(FORMS).every((form) =>
  counts["another result"][form] === 0 &&
  counts.refused[form] <= MAX_SHARE_REFUSED * counts.edits[form]
);
Deno.exit(isMet ? 0 : 1);
