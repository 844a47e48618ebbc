// Slips are valid commands that have the marks of a common mistake. Nothing is repaired.
//
// `refuseBadValue` and `anchorSlips` judge one command while it is evaluated. The others need to
// know what the rest of the script does, so `reviewSlips` looks for them at the end. Each `Slip` is
// a note, or a refusal if a flag asks for that.
import type { RunOptions } from "../../change/run_options.ts";
import { isVouchedFor } from "../../languages/languages.ts";
import { refusingFlag } from "../../doubts/kinds.ts";
import { previewRow } from "../../text/escape.ts";
import { lazily } from "../../text/lazy.ts";
import type { Note, NoteKind } from "../../answer/note.ts";
import type { Mutation } from "../files/edit_set.ts";
import type { CommandFault } from "../fault.ts";
import type { PendingFile } from "../files/pending_files.ts";
import { joinedLine, repeatedLines, surplusOf } from "./edge_doubts.ts";
import { escapedNewlines, swallowedCommand } from "../edit/bad_values.ts";

const loadWholeFile = lazily(() => import("./file_doubts.ts"));

export interface Slip {
  kind: NoteKind;
  mutation: Mutation;
  /** The baseline line to show, from 0. By default it is the first of the target. */
  line?: number;
  fact: string;
  /** How to mend it, and how to write it if it was meant. */
  advice: string;
}

/** Adds the slips to `notes`, or gives the refusal of the earliest command that a flag forbids. */
export async function reviewSlips(
  files: readonly PendingFile[],
  options: RunOptions,
  notes: Note[],
): Promise<CommandFault | undefined> {
  let refusal: CommandFault | undefined;
  for (const file of files) {
    const { path, body: { baseline, mutations } } = file;
    if (file.removed || file.referent || mutations.length === 0) continue;
    for (const slip of [...slipsOfEdits(file), ...await slipsOfFile(file, options)]) {
      if (!slip) continue;
      const { kind, mutation: { command, spans }, fact, advice } = slip;
      const line = slip.line ?? baseline.lineNear(spans[0].start);
      const flag = refusingFlag(kind, options);
      if (!flag) notes.push({ kind, path, line: line + 1, message: fact });
      else if (command.index < (refusal?.command.index ?? Infinity)) {
        const message = `${fact}, which ${flag} refuses; ${advice}`;
        const context = baseline.lineCount > 0 ? [previewRow(baseline, line)] : [];
        refusal = { command, path, reason: "other", message, context };
      }
    }
  }
  return refusal;
}

function* slipsOfEdits({ body }: PendingFile): Generator<Slip | undefined> {
  const { baseline, mutations } = body;
  for (const mutation of mutations) {
    const slip = swallowedCommand(mutation) ?? escapedNewlines(mutation, baseline);
    if (slip) yield slip;
  }
  const edits = body.edits.toArray();
  let surplus: number | undefined;
  const isBalanced = () =>
    (surplus ??= edits.reduce((sum, edit) => sum + surplusOf(edit, baseline), 0)) === 0;
  for (const [i, edit] of edits.entries()) {
    const slip = joinedLine(edit, edits[i + 1]) ?? repeatedLines(edit, body, isBalanced);
    if (slip) yield slip;
  }
}

async function slipsOfFile(file: PendingFile, options: RunOptions): Promise<(Slip | undefined)[]> {
  const { baseline, mutations } = file.body;
  const hasConflict = baseline.text.includes("<<<<<<<");
  const countsBrackets = options.checkSyntax !== false && !isVouchedFor(file.path) &&
    mutations.some(({ edits }) =>
      edits.some(({ start, end, text }) => /[()[\]{}]/.test(text + baseline.text.slice(start, end)))
    );
  if (!hasConflict && !countsBrackets) return [];
  const { leftMarker, unbalancedBrackets } = await loadWholeFile();
  return [
    hasConflict ? leftMarker(file) : undefined,
    countsBrackets ? unbalancedBrackets(file) : undefined,
  ];
}
