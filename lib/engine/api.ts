// Each function loads its own dialect, so that a run pays for no other.
import type { PatchResult } from "../patch/result.ts";
import type { PatchOptions } from "../patch/run.ts";
import type { HostTranslation } from "../script/result.ts";
import type { ScriptOptions } from "../script/run.ts";
import { lazily } from "../text/lazy.ts";

const loadScriptEngine = lazily(() => import("../script/run.ts"));
export const loadPatchEngine = lazily(() => import("../patch/run.ts"));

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
  const { runScript } = await loadScriptEngine();
  return runScript(script, "apply", options);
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
  const { runScript } = await loadScriptEngine();
  return runScript(script, "translate", { ...options, root });
}

/** Applies a `*** Begin Patch` patch. A failure is part of the result, and is not thrown. */
export async function applyPatch(patch: string, options: PatchOptions = {}): Promise<PatchResult> {
  const { runPatch } = await loadPatchEngine();
  return runPatch(patch, options);
}
