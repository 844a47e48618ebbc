// The functions of release 0.1.0. They keep no state and take no locks.
import type { PatchOptions } from "../patch/dialect.ts";
import type { PatchResult } from "../patch/result.ts";
import type { ScriptOptions } from "../script/dialect.ts";
import type { HostTranslation } from "../script/result.ts";
import { loadPatches, loadScripts } from "./dialects.ts";
import { runEdit } from "./pipeline.ts";

/**
 * Applies a script. On failure it throws an `Error` whose message is the diagnostic and whose
 * `cause` is the {@linkcode HostTranslation}.
 */
export async function apply(script: string, options: ScriptOptions = {}): Promise<void> {
  const result = await applyForHost(script, options);
  if (result.diagnostic) throw new Error(result.diagnostic.trimEnd(), { cause: result });
}

/** Applies a script. A failure is part of the result, and is not thrown. */
export async function applyForHost(
  script: string,
  options: ScriptOptions = {},
): Promise<HostTranslation> {
  return (await runEdit(await loadScripts(), script, { ...options, translate: undefined })).detail;
}

/** {@linkcode applyForHost} in the directory `root`. */
export function applyForHostRoot(
  root: string,
  script: string,
  options: Omit<ScriptOptions, "root"> = {},
): Promise<HostTranslation> {
  return applyForHost(script, { ...options, root });
}

/** Translates a script for the directory `root` to a `*** Begin Patch` patch. Writes nothing. */
export async function translateForHostAt(
  root: string,
  script: string,
  options: Omit<ScriptOptions, "root"> = {},
): Promise<HostTranslation> {
  const settings = { ...options, root, translate: "apply-patch" } as const;
  return (await runEdit(await loadScripts(), script, settings)).detail;
}

/** Applies a `*** Begin Patch` patch. A failure is part of the result, and is not thrown. */
export async function applyPatch(patch: string, options: PatchOptions = {}): Promise<PatchResult> {
  const settings = { ...options, translate: undefined };
  return (await runEdit(await loadPatches(), patch, settings, { checksDrift: true })).detail;
}
