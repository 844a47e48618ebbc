import type { RunOptions } from "../fs/run_options.ts";
import type { PatchResult } from "../patch/result.ts";
import type { HostTranslation } from "../script/result.ts";
import { lazily } from "../text/lazy.ts";
import { applyForHost, applyPatch, loadPatchEngine, translateForHostAt } from "./api.ts";
import { dialectOf } from "./dialect.ts";
import { RequestError } from "../fs/request_error.ts";
import type { Session } from "../session/session.ts";

const loadOutcomes = lazily(() => import("../script/outcomes.ts"));
const loadGitFormat = lazily(() => import("../output/git_diff.ts"));

/** In the git format, a patch's result has a translation too. */
export type EditResult = HostTranslation | PatchResult & { patch?: string };

export interface EditRequest extends RunOptions {
  /** The input is a recovery payload for the session's last rejected script. */
  recover?: boolean;
  /** Write nothing, and give the edit as a patch in this format. */
  translate?: "apply-patch" | "git";
  session?: Session;
}

/** Runs an input of either dialect. */
export async function edit(input: string, request: EditRequest): Promise<EditResult> {
  if (request.translate === "git") return await translateForGit(input, request);
  const { recover, translate, session, ...options } = request;
  if (recover) return await session!.recover(input, { ...options, translate: Boolean(translate) });
  const dialect = dialectOf(input);
  if (dialect === "patch") return await applyPatch(input, options);
  if (dialect === "unified-diff") {
    return await refusal("the input is a unified diff, which hpatch does not read; use git apply");
  }
  if (session) return await session[translate ? "translate" : "apply"](input, options);
  if (translate) return await translateForHostAt(options.root ?? ".", input, options);
  return await applyForHost(input, options);
}

/** The result for a request that was refused before any dialect saw it. */
export async function refusal(
  message: string,
  dialect = "script",
  stage: "evaluated" | "translated" = "evaluated",
): Promise<EditResult> {
  return dialect === "patch"
    ? (await loadPatchEngine()).rejectRequest(message)
    : (await loadOutcomes()).failed(stage, message);
}

export function succeeded(result: EditResult): boolean {
  return result.dialect === "patch" ? result.status === "succeeded" : result.diagnostic === "";
}

/** The specified text: a report, a diagnostic or a ledger. */
export function modelText(result: EditResult): string {
  return result.dialect === "patch" ? result.text : result.report + result.diagnostic;
}

async function translateForGit(input: string, request: EditRequest): Promise<EditResult> {
  const preview = { translate: undefined, dryRun: true, keepChanges: true };
  const result = await edit(input, { ...request, ...preview });
  if (!succeeded(result)) return result;
  const { gitDiff } = await loadGitFormat();
  try {
    const { patch, ...patchSummary } = await gitDiff(result.changes!);
    const notes = result.notes.filter(({ kind }) => kind !== "nothing-written");
    return { ...result, patch, notes, ...result.dialect === "script" && { patchSummary } };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return refusal(error.message, result.dialect, "translated");
  }
}
