/**
 * Edits files from an HPATCH/2 script or a `*** Begin Patch` patch.
 *
 * ```ts
 * import { applyForHostRoot } from "@hpatch/hpatch";
 * import assert from "node:assert";
 *
 * const root = await Deno.makeTempDir();
 * const result = await applyForHostRoot(root, 'new hi.txt\ntype "hello\\n"\n');
 * assert.equal(result.outcome.status, "succeeded");
 * assert.equal(await Deno.readTextFile(`${root}/hi.txt`), "hello\n");
 * await Deno.remove(root, { recursive: true });
 * ```
 *
 * @module
 */

export {
  apply,
  applyForHost,
  applyForHostRoot,
  applyPatch,
  translateForHostAt,
} from "./engine/api.ts";
export { Session } from "./session/session.ts";
export { renderView, type ViewOptions } from "./output/render.ts";

export type { FileChange, FileVersion } from "./fs/file_change.ts";
export type { PathState } from "./fs/inspect.ts";
export type { Permissions } from "./fs/permissions.ts";
export type { RunOptions } from "./fs/run_options.ts";
export type {
  ChangedPath,
  FileEntry,
  FinalPathState,
  FormatError,
  InstructionEffect,
  InstructionError,
  InstructionReason,
  InstructionResult,
  LineRange,
  MatchingEvidence,
  OperationLabel,
  PatchFailure,
  PatchResult,
} from "./patch/result.ts";
export type { PatchOptions } from "./patch/run.ts";
export type {
  Attempt,
  Failure,
  HostTranslation,
  Reason,
  Rejection,
  TargetAlias,
} from "./script/result.ts";
export type { ScriptOptions } from "./script/run.ts";
export type { Caution } from "./text/caution.ts";
export type { Note, NoteKind } from "./text/note.ts";
