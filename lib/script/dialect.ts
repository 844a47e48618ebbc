// The script dialect. `parseScript` gives `Command`s. `evaluate` runs them on `PendingFile`s: its
// `Editor` finds each target in the file's unchanging baseline and collects `Edit`s, which slips/
// then looks over for common mistakes. `finalize` makes a checked `Revision` of each file, and the
// net `Action`s become one batch of steps. A refused command is a `Fault`.
import { Overlay } from "../change/overlay.ts";
import type { Dialect, Outcome, Proposal } from "../change/plan.ts";
import { residueOf } from "../change/residue.ts";
import { treeFaultOf } from "../change/tree_fault.ts";
import type { RunOptions } from "../change/run_options.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { foldNotes } from "../answer/note.ts";
import { byteLength } from "../text/utf8.ts";
import { type Action, changedPathOf, netActions, stepsFor } from "./answer/actions.ts";
import { type Command, isEdit } from "./input/command.ts";
import { evaluate, type Evaluation } from "./edit/evaluate.ts";
import { excerptsOfFaults, excerptsOfReport } from "./excerpts.ts";
import type { CommandFault } from "./fault.ts";
import { finalize, type Revisions } from "./check/finalize.ts";
import type { Patterns } from "./place/matches.ts";
import type { Remembered } from "./place/remembered.ts";
import { blankResult, failed, outcomeOf, rejected } from "./answer/outcomes.ts";
import { parseScript } from "./input/parse.ts";
import { aliasesOf, effectsOf, renderReport } from "./answer/report.ts";
import type { Attempt, HostTranslation, Rejection } from "./result.ts";
import { wordTreeFault } from "./files/tree_faults.ts";
import { verbatimLines } from "./verbatim.ts";

const loadPatterns = lazily(() => import("./place/patterns.ts"));
const loadTranslator = lazily(() => import("./answer/translate.ts"));

/** The options for running a script. */
export interface ScriptOptions extends RunOptions {
  /** Echoed in the result. */
  attempt?: Attempt;
  /** Hears of each rejected location. What it throws is ignored, and changes no outcome. */
  onRejection?: (rejection: Rejection & { category: "syntax" | "file" | "edit" }) => void;
}

type ScriptOutcome = Outcome<HostTranslation>;

/** The whole script is evaluated first. Then all of it is committed, or none. */
export const scripts: Dialect<HostTranslation, ScriptOptions & Remembered> = {
  async propose(input, tree, options) {
    const { commands, faults } = parseScript(input);
    const patterns = await patternsOf(commands, faults);
    if (faults.length > 0) return announced(outcomeOf(rejected(faults)), options);
    const evaluation = await evaluate(
      commands,
      patterns,
      new Overlay(tree, "part", options),
      options,
    );
    const revisions = evaluation.faults.length === 0 && await finalize(evaluation, options);
    if (revisions && evaluation.faults.length === 0) {
      const actions = netActions(evaluation, revisions, tree.encoding);
      if (evaluation.faults.length === 0) {
        return proposalOf(evaluation, revisions, actions, tree, options);
      }
    }
    const refusal = outcomeOf({ ...rejected(evaluation.faults), ...verbatimLines(evaluation) });
    return announced({ ...refusal, excerpts: excerptsOfFaults(evaluation) }, options);
  },

  decline(_input, setback, options) {
    const stage = setback.kind === "untranslatable" ? "translated" : "evaluated";
    const lead = setback.kind === "no-root" ? `cannot work in ${setback.root}: ` : "";
    return announced(outcomeOf(failed(stage, lead + setback.detail)), options);
  },
};

async function patternsOf(commands: readonly Command[], faults: CommandFault[]): Promise<Patterns> {
  const searches = commands.filter(isEdit)
    .filter(({ target }) => target?.kind === "text" && target.needle.form === "pattern");
  return searches.length === 0
    ? new Map()
    : (await loadPatterns()).compilePatterns(searches, faults);
}

/** All that can fail or take time, the report included, comes before the commit. */
function proposalOf(
  evaluation: Evaluation,
  revisions: Revisions,
  actions: readonly Action[],
  tree: WorkTree,
  options: ScriptOptions,
): Proposal<HostTranslation> | ScriptOutcome {
  const overlay = new Overlay(tree, "part", options);
  let steps;
  try {
    steps = actions.flatMap((action) => stepsFor(action, overlay));
  } catch (error) {
    const { message } = wordTreeFault(treeFaultOf(error), tree);
    return announced(outcomeOf(failed("evaluated", message)), options);
  }
  const effects = effectsOf(revisions);
  const report = renderReport(evaluation, revisions, effects, actions);
  const alreadySatisfied = actions.length === 0;
  const change = { files: actions.length, alreadySatisfied, applied: false };

  const conclude: Proposal<HostTranslation>["conclude"] = (execution, translated) => {
    const { stop, breakdown, isPreview } = execution;
    if (stop) return outcomeOf(failed("evaluated", "cancelled; no file was changed"));
    if (breakdown) {
      const residue = residueOf(breakdown, tree);
      return outcomeOf({
        ...failed("applied", ...residue.lines),
        change: { ...change, applied: breakdown.phase === "clean-up" },
        affectedPaths: residue.paths,
      }, residue.tree);
    }
    const outcome = outcomeOf({
      ...blankResult(),
      report: report.text,
      outcome: alreadySatisfied
        ? { stage: "evaluated", status: "already-satisfied" }
        : { stage: isPreview ? "translated" : "applied", status: "succeeded" },
      change: { ...change, applied: !isPreview && !alreadySatisfied },
      patchSummary: { files: translated?.files ?? 0, bytes: byteLength(translated?.patch ?? "") },
      targetAliases: aliasesOf(effects),
      changedPaths: actions.map(changedPathOf),
      notes: foldNotes(evaluation.notes),
    });
    return { ...outcome, excerpts: excerptsOfReport(report, evaluation.files, actions, effects) };
  };
  return {
    overlay,
    batches: [{ steps, watched: overlay.takeConsulted() }],
    onFailure: "roll-back",
    toPatch: async () => ({
      patch: (await loadTranslator()).translate(actions),
      files: actions.length,
    }),
    conclude: (execution, translated) => announced(conclude(execution, translated), options),
  };
}

/** Echoes the attempt, and tells the hook of each rejection. */
export function announced(outcome: ScriptOutcome, options: ScriptOptions): ScriptOutcome {
  for (const rejection of outcome.detail.rejections) {
    try {
      options.onRejection?.({ ...rejection, category: categoryOf(rejection) });
    } catch { /* The hook only observes. */ }
  }
  return { ...outcome, detail: { ...outcome.detail, attempt: options.attempt } };
}

function categoryOf({ reason, operation }: Rejection): "syntax" | "file" | "edit" {
  if (reason === "script-syntax" || reason === "invalid-count") return "syntax";
  return ["in", "new", "mv", "rm", "each", "mode"].includes(operation) ? "file" : "edit";
}
