import { Cancellation } from "../fs/cancellation.ts";
import { disk } from "../fs/disk.ts";
import { asSystemError, type FileSystem } from "../fs/file_system.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { inputFault } from "../text/limits.ts";
import { foldNotes, NOTHING_WRITTEN } from "../text/note.ts";
import { byteLength } from "../text/utf8.ts";
import { netActions, toFileChange } from "./actions.ts";
import { commitActions, describeCommitFailure, partedLinkNotes } from "./commit.ts";
import { evaluate } from "./evaluate.ts";
import { finalize } from "./finalize.ts";
import { blankResult, failed, rejected } from "./outcomes.ts";
import { parseScript } from "./parse.ts";
import { aliasesOf, effectsOf, renderReport } from "./report.ts";
import type { Attempt, HostTranslation, Rejection } from "./result.ts";

const loadTranslator = lazily(() => import("./translate.ts"));

/** The options for running a script. */
export interface ScriptOptions extends RunOptions {
  /** Echoed in the result. */
  attempt?: Attempt;
  /** Hears of each rejected location. What it throws is ignored, and changes no outcome. */
  onRejection?: (rejection: Rejection & { category: "syntax" | "file" | "edit" }) => void;
}

/** Evaluates a whole script, then commits or translates it. Failures are results, not errors. */
export async function runScript(
  script: string,
  goal: "apply" | "translate",
  options: ScriptOptions,
  fs: FileSystem = disk,
): Promise<HostTranslation> {
  const result = { ...await runStages(script, goal, options, fs), attempt: options.attempt };
  announceRejections(result, options);
  return result;
}

export function announceRejections(result: HostTranslation, options: ScriptOptions): void {
  for (const rejection of result.rejections) {
    try {
      options.onRejection?.({ ...rejection, category: categoryOf(rejection) });
    } catch { /* The hook only observes. */ }
  }
}

async function runStages(
  script: string,
  goal: "apply" | "translate",
  options: ScriptOptions,
  fs: FileSystem,
): Promise<HostTranslation> {
  const { root = ".", strict = false, dryRun = false } = options;
  const cancellation = new Cancellation(options.signal);
  const fault = inputFault(script);
  if (fault) return failed("evaluated", fault);
  const { commands, faults } = parseScript(script);
  if (faults.length > 0) return rejected(faults);

  let tree: WorkTree;
  try {
    tree = new WorkTree(fs, root, options.permissions);
  } catch (error) {
    return failed("evaluated", `cannot work in ${root}: ${asSystemError(error).message}`);
  }
  const evaluation = evaluate(commands, tree, strict);
  if (evaluation.faults.length > 0) return rejected(evaluation.faults);
  const revisions = await finalize(evaluation, options);
  if (evaluation.faults.length > 0) return rejected(evaluation.faults);

  // All that can fail or take time comes before the commit.
  const actions = netActions(evaluation.files, revisions);
  const effects = effectsOf(revisions);
  const writes = goal === "apply" && !dryRun;
  const alreadySatisfied = actions.length === 0;
  const result: HostTranslation = {
    ...blankResult(),
    report: renderReport(evaluation, revisions, effects, actions),
    outcome: alreadySatisfied
      ? { stage: "evaluated", status: "already-satisfied" }
      : { stage: writes ? "applied" : "translated", status: "succeeded" },
    change: { files: actions.length, alreadySatisfied, applied: writes && !alreadySatisfied },
    targetAliases: aliasesOf(effects),
    notes: foldNotes([
      ...evaluation.notes,
      ...writes ? partedLinkNotes(actions) : [],
      ...dryRun ? [NOTHING_WRITTEN] : [],
    ]),
    changes: options.keepChanges
      ? actions.map((action) => toFileChange(action, (location) => tree.display(location)))
      : undefined,
  };
  if (goal === "translate") {
    const { translate, untranslatable } = await loadTranslator();
    const obstacle = untranslatable(actions);
    if (obstacle) return failed("translated", `a patch cannot ${obstacle}; use --format git`);
    result.patch = translate(actions);
    result.patchSummary = { files: actions.length, bytes: byteLength(result.patch) };
  }
  if (await cancellation.requested()) return failed("evaluated", "cancelled; no file was changed");

  const failure = writes && commitActions(actions, tree);
  if (!failure) return result;
  return {
    ...failed("applied", ...describeCommitFailure(failure, tree)),
    change: { ...result.change, applied: failure.phase === "cleanup" },
    affectedPaths: failure.residue.map(({ location }) => tree.display(location)),
  };
}

function categoryOf({ reason, operation }: Rejection): "syntax" | "file" | "edit" {
  if (reason === "script-syntax" || reason === "invalid-count") return "syntax";
  return operation === "type" || operation === "add" ? "edit" : "file";
}
