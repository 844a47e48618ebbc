import type { Outcome } from "../change/plan.ts";
import type { FileChange } from "../fs/file_change.ts";
import type { PatchOptions } from "../patch/dialect.ts";
import type { ChangedPath, PatchResult } from "../patch/result.ts";
import type { ScriptOptions } from "../script/dialect.ts";
import type { HostTranslation } from "../script/result.ts";
import type { Note } from "../answer/note.ts";

/** The options of one edit, in either dialect. */
export interface EditOptions extends ScriptOptions, PatchOptions {
  /** Write nothing, and give the edit as a patch in this format. */
  translate?: "apply-patch" | "git";
  /** The most bytes of `text` and `notes`. A longer answer loses rows, never its outcome. */
  maxBytes?: number;
}

/** What became of an edit, whatever its dialect. A refusal is a result, and is not thrown. */
export interface EditResult<Detail = HostTranslation | PatchResult> {
  /** Whether all of it was done, or in a preview could be. */
  succeeded: boolean;
  /** What happened on disk. `not-verified` means that nothing is known to have changed. */
  tree: "unchanged" | "changed" | "not-verified";
  /** The text for a model: a report, a diagnostic or a ledger. */
  text: string;
  /** What else the caller should know. */
  notes: Note[];
  /** The confirmed changes, or in a preview the planned ones. */
  changedPaths: ChangedPath[];
  /** The translation, if one was asked for. */
  patch?: string;
  /** Each file's old and new content. Only with the `keepChanges` option. */
  changes?: FileChange[];
  /** The dialect's own account, which is what `--json` prints. */
  detail: Detail;
}

/** What the engine adds to an outcome goes into the dialect's account too. */
export function resultOf<Detail>(
  outcome: Outcome<Detail>,
  added: Partial<Pick<EditResult, "notes" | "patch" | "changes">> = {},
): EditResult<Detail> {
  const { succeeded, tree, text, changedPaths, notes, detail } = outcome;
  const known = defined(added);
  return { succeeded, tree, text, changedPaths, notes, ...known, detail: { ...detail, ...known } };
}

/** The fields that have a value, so that spreading them overrides no others. */
export function defined<T extends object>(fields?: T): Partial<T> {
  const entries = Object.entries(fields ?? {}).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<T>;
}
