import type { RunOptions } from "../fs/run_options.ts";
import { type Language, languageOf } from "../languages/languages.ts";
import { lazily } from "../text/lazy.ts";
import type { Evaluation } from "./evaluate.ts";
import { type Body, isMoved, type PendingFile } from "./pending_files.ts";
import { applyEdits, revise, type Revision } from "./revision.ts";

const loadSourceCheck = lazily(() => import("./check_source.ts"));

export type Revisions = Map<Body, Revision>;

/** Gives each surviving file its final text, adding to the evaluation's notes and faults. */
export async function finalize(
  evaluation: Evaluation,
  { checkSyntax = true, strict = false }: RunOptions,
): Promise<Revisions> {
  const revisions: Revisions = new Map();
  for (const file of evaluation.files) {
    if (file.removed || file.referent) continue;
    const { body } = file;
    const edited = applyEdits(body.baseline, body.edits.toArray());
    const language = checkSyntax && languageToCheck(file, edited.text);
    if (!language) {
      revisions.set(body, revise(body.baseline, edited));
      continue;
    }
    const { checkSource } = await loadSourceCheck();
    const { revision, notes, faults } = await checkSource(file, language, edited, strict);
    if (revision) revisions.set(body, revision);
    for (const note of notes) evaluation.notes.push(note);
    for (const fault of faults) evaluation.faults.push(fault);
  }
  evaluation.faults.sort((a, b) => a.command.index - b.command.index);
  return revisions;
}

function languageToCheck(file: PendingFile, text: string): Language | undefined {
  const { origin, body } = file;
  // The target of a symlink can lack the extension that the link has.
  const language = languageOf(file.path) ?? languageOf(body.mutations[0]?.file.path ?? "");
  if (!origin || text !== body.baseline.text) return language;
  return isMoved(file) && languageOf(origin.path) !== language ? language : undefined;
}
