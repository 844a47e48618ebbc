import type { Permissions } from "./permissions.ts";

/** The options that scripts and patches share. */
export interface RunOptions {
  /** The directory that paths start from. Defaults to the current one. */
  root?: string;
  /** What may be read and written. */
  permissions?: Permissions;
  /** Refuse, instead of noting, an edit that had to be relocated, corrected or guessed at. */
  strict?: boolean;
  /** Format and check source files. On by default for scripts, off for patches. */
  checkSyntax?: boolean;
  /** Validate and report, but write nothing. */
  dryRun?: boolean;
  /** Keep each file's old and new content in the result's `changes`, for showing diffs. */
  keepChanges?: boolean;
  /** Stops a script before its commit, and a patch between instructions. */
  signal?: AbortSignal;
}
