import type { RunOptions } from "../../change/run_options.ts";
import { openGate } from "../../languages/gate.ts";
import { lazily } from "../../text/lazy.ts";
import type { Evaluation } from "../edit/evaluate.ts";
import { type Body, isMoved } from "../files/pending_files.ts";
import { applyEdits, revise, type Revision } from "../files/revision.ts";

const loadSourceCheck = lazily(() => import("./check_source.ts"));

export type Revisions = Map<Body, Revision>;

/** Gives each surviving file its final text, adding to the evaluation's notes and faults. */
export async function finalize(
  evaluation: Evaluation,
  options: RunOptions,
): Promise<Revisions> {
  const revisions: Revisions = new Map();
  for (const file of evaluation.files) {
    if (file.removed || file.referent) continue;
    const { body } = file;
    const edited = applyEdits(body.baseline, body.edits.toArray());
    const checker = await openGate(
      {
        path: file.path,
        editedAs: [...new Set(body.mutations.map((mutation) => mutation.file.path))],
        formerPath: isMoved(file) ? file.origin!.path : file.origin && file.path,
        baseline: body.baseline.text,
        text: edited.text,
      },
      options,
    );
    if (!checker) {
      revisions.set(body, revise(body.baseline, edited));
      continue;
    }
    const { checkSource } = await loadSourceCheck();
    const { revision, notes, faults } = await checkSource(file, checker, edited, options);
    if (revision) revisions.set(body, revision);
    for (const note of notes) evaluation.notes.push(note);
    for (const fault of faults) evaluation.faults.push(fault);
  }
  evaluation.faults.sort((a, b) => a.command.index - b.command.index);
  return revisions;
}
