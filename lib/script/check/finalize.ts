import type { RunOptions } from "../../change/run_options.ts";
import { openGate } from "../../languages/syntax/gate.ts";
import { lazily } from "../../text/lazy.ts";
import type { Evaluation } from "../edit/evaluate.ts";
import { type Body, holdsText, isMoved } from "../files/pending_files.ts";
import { applyEdits, revise, type Revision } from "../files/revision.ts";

const loadSourceCheck = lazily(() => import("./check_source.ts"));

export type Revisions = Map<Body, Revision>;

/** Gives each surviving file its final text, adding to the evaluation's notes and faults. */
export async function finalize(evaluation: Evaluation, options: RunOptions): Promise<Revisions> {
  const revisions: Revisions = new Map();
  for (const file of evaluation.files.filter(holdsText)) {
    const { path, origin, body, body: { baseline } } = file;
    const edited = applyEdits(baseline, body.edits.toArray());
    const checker = await openGate({
      path,
      editedAs: [...new Set(body.mutations.map((mutation) => mutation.file.path))],
      formerPath: isMoved(file) ? origin!.path : origin && path,
      baseline: baseline.text,
      text: edited.text,
    }, options);
    const { revision, notes = [], faults = [] } = checker
      ? await (await loadSourceCheck()).checkSource(file, checker, edited, options)
      : { revision: revise(baseline, edited) };
    if (revision) revisions.set(body, revision);
    for (const note of notes) evaluation.notes.push(note);
    for (const fault of faults) evaluation.faults.push(fault);
  }
  evaluation.faults.sort((a, b) => a.command.index - b.command.index);
  return revisions;
}
