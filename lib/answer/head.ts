import type { Note } from "./note.ts";

/** A path in a summary: added, modified or deleted. */
export interface ChangedPath {
  /** What was done to it. A move is `M` of its destination. */
  action: "A" | "M" | "D";
  /** As it was written, but relative if it lies in the root. */
  path: string;
}

/** The fields that every result starts with, in the library and under `--json`. */
export interface ResultHead {
  /** Whether all of it was done, or in a preview could be. */
  succeeded: boolean;
  /** What happened on disk. `not-verified` means that nothing is known to have changed. */
  tree: "unchanged" | "changed" | "not-verified";
  /** The text for a model: a report, a diagnostic, a ledger or the lines asked for. */
  text: string;
  /** What else the caller should know. */
  notes: Note[];
  /** The confirmed changes, or in a preview the planned ones. */
  changedPaths: ChangedPath[];
}
