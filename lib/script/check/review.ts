// The doubts that need to know what the rest of a script does, and so are looked for at its end.
// Nothing is repaired.
import { quoted } from "../../answer/parts.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { isRefused } from "../../doubts/kinds.ts";
import { isVouchedFor } from "../../languages/languages.ts";
import { lazily } from "../../text/lazy.ts";
import { sum } from "../../text/lists.ts";
import type { Evaluation } from "../edit/evaluate.ts";
import { type CommandFault, noteOf, refusalOf } from "../fault.ts";
import type { MutationDoubt } from "../files/edit_set.ts";
import { holdsText, type PendingFile } from "../files/pending_files.ts";
import { joinedLine, repeatedLines, surplusOf } from "./edge_doubts.ts";
import { escapedNewlines, swallowedCommand } from "./value_doubts.ts";

const loadFileDoubts = lazily(() => import("./file_doubts.ts"));

/** Adds a note for each doubt that is accepted, and refuses the earliest command with another. */
export async function review(
  { files, notes, faults }: Evaluation,
  options: RunOptions,
): Promise<void> {
  let refusal: CommandFault | undefined;
  for (const file of files.filter((file) => holdsText(file) && file.body.mutations.length > 0)) {
    const { path, body } = file;
    for (const doubt of [...doubtsOfEdits(file), ...await doubtsOfFile(file, options)]) {
      const { command, spans } = doubt.mutation;
      const { lines = [body.baseline.lineNear(spans[0].start)] } = doubt;
      if (!isRefused(doubt.kind, options)) {
        notes.push(noteOf({ ...doubt, line: lines[0] + 1 }, path));
      } else if (command.index < (refusal?.command.index ?? Infinity)) {
        const context = body.baseline.lineCount > 0 ? lines.map((n) => quoted(body.file, n)) : [];
        refusal = { command, path, ...refusalOf({ ...doubt, context }) };
      }
    }
  }
  if (refusal) faults.push(refusal);
}

function* doubtsOfEdits({ body }: PendingFile): Generator<MutationDoubt> {
  const { baseline, mutations } = body;
  for (const mutation of mutations) {
    const doubt = swallowedCommand(mutation) ?? escapedNewlines(mutation, baseline);
    if (doubt) yield doubt;
  }
  const edits = body.edits.toArray();
  let surplus: number | undefined;
  const isBalanced = () => (surplus ??= sum(edits, (edit) => surplusOf(edit, baseline))) === 0;
  for (const [i, edit] of edits.entries()) {
    const doubt = joinedLine(edit, edits[i + 1]) ??
      repeatedLines([edits[i - 1], edit, edits[i + 1]], body, isBalanced);
    if (doubt) yield doubt;
  }
}

/** Most edits have none of the signs, and are spared the making of the file's text. */
async function doubtsOfFile(file: PendingFile, options: RunOptions): Promise<MutationDoubt[]> {
  const { baseline, edits } = file.body;
  const countsBrackets = options.checkSyntax !== false && !isVouchedFor(file.path) &&
    edits.toArray().some((edit) => /[()[\]{}]/.test(edit.text + baseline.slice(edit)));
  const hasMarkers = baseline.text.includes("<<<<<<<") ||
    edits.toArray().some(({ text }) => / (?:SEARCH|REPLACE)\b/.test(text));
  return hasMarkers || countsBrackets
    ? [...(await loadFileDoubts()).fileDoubts(file, countsBrackets)]
    : [];
}
