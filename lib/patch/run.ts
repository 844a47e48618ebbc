import { Cancellation } from "../fs/cancellation.ts";
import { disk } from "../fs/disk.ts";
import { asSystemError, type FileSystem } from "../fs/file_system.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { inputFault } from "../text/limits.ts";
import { foldNotes, NOTHING_WRITTEN } from "../text/note.ts";
import { execute, type Execution } from "./execute.ts";
import { type Facts, renderFeedback } from "./feedback.ts";
import type { Instruction } from "./instruction.ts";
import { Overlay } from "./overlay.ts";
import { parsePatch } from "./parse.ts";
import { type Plan, resultOf, type Verdict } from "./plan.ts";
import type { ChangedPath, InstructionResult, PatchFailure, PatchResult } from "./result.ts";
import { validate } from "./validate.ts";

/** The options for running a patch. */
export interface PatchOptions extends RunOptions {
  /** Hears of each instruction once it is finished. If it throws, the patch stops there. */
  onInstruction?: (result: InstructionResult) => void;
}

/** Validates a whole patch, then runs it in order. Failures are results, not errors. */
export async function runPatch(
  patch: string,
  options: PatchOptions,
  fs: FileSystem = disk,
): Promise<PatchResult> {
  return withText(await runStages(patch, options, fs));
}

/** The result for a patch that cannot be taken at all. */
export function rejectRequest(detail: string): PatchResult {
  return withText(notStarted([], { kind: "request-rejected", detail }));
}

async function runStages(patch: string, options: PatchOptions, fs: FileSystem): Promise<Facts> {
  const { root = "." } = options;
  const cancellation = new Cancellation(options.signal);
  const fault = inputFault(patch);
  if (fault) return rejectRequest(fault);
  const { instructions, error } = parsePatch(patch);
  if (error?.owner) {
    return invalid(
      instructions,
      [],
      resultOf(error.owner, { status: "failed", error: error.fault }),
    );
  }
  if (error) return notStarted(instructions, error.fault);
  if (instructions.length === 0) return rejectRequest("the patch has no instructions");

  let overlay: Overlay;
  try {
    overlay = new Overlay(new WorkTree(fs, root, options.permissions));
  } catch (error) {
    const detail = `filesystem access failed for ${root}: ${asSystemError(error).message}`;
    return notStarted(instructions, { kind: "setup-failed", detail });
  }
  const plans = await validate(instructions, overlay, cancellation, options);
  if (!plans) return notStarted(instructions, { kind: "cancelled", afterInstruction: 0 });
  const { result: last, notes } = plans.at(-1)!;
  if (last.status === "failed") return { ...invalid(instructions, plans, last), notes };

  if (options.dryRun) {
    const facts = conclude(instructions, plans, { finished: plans.map((p) => p.result) }, options);
    return { ...facts, tree: "unchanged", notes: [...facts.notes, NOTHING_WRITTEN] };
  }
  const execution = await execute(plans, overlay, cancellation, options.onInstruction);
  return conclude(instructions, plans, execution, options);
}

function conclude(
  instructions: readonly Instruction[],
  plans: readonly Plan[],
  { finished, aftermath, stop }: Execution,
  options: RunOptions,
): Facts {
  const done = plans.slice(0, finished.length);
  const changed = [...done.flatMap((plan) => plan.changed ?? []), ...aftermath?.changed ?? []];
  const results = [...finished];
  if (aftermath) {
    const { error, effects, finalStates } = aftermath;
    results.push({ ...plans[finished.length].result, ...FAILED, error, effects, finalStates });
  }
  const why = stop ? notRun(stop.kind) : afterFailure(results.length);
  const failed = Boolean(aftermath ?? stop);
  return {
    dialect: "patch",
    status: failed ? "failed" : "succeeded",
    tree: changed.length > 0 ? "changed" : aftermath?.tree ?? "unchanged",
    changedPaths: distinct(failed ? changed : byAction(changed)),
    instructions: instructions.map((instruction, i) => results[i] ?? resultOf(instruction, why)),
    failure: stop,
    notes: foldNotes(done.flatMap((plan) => plan.notes)),
    changes: options.keepChanges ? done.flatMap((plan) => plan.change ?? []) : undefined,
  };
}

/** A failure that was found before anything was written. */
function invalid(
  instructions: readonly Instruction[],
  plans: readonly Plan[],
  failed: InstructionResult,
): Facts {
  return untouched(instructions.map((instruction, i) => {
    if (instruction.index === failed.index) return failed;
    const result = plans[i]?.result;
    const stands = result?.status === "no-change" || result?.status === "skipped";
    return stands ? result : resultOf(instruction, afterFailure(failed.index));
  }));
}

function notStarted(instructions: readonly Instruction[], failure: PatchFailure): Facts {
  return { ...untouched(instructions.map((one) => resultOf(one, notRun(failure.kind)))), failure };
}

function untouched(instructions: InstructionResult[]): Facts {
  return {
    dialect: "patch",
    status: "failed",
    tree: "unchanged",
    changedPaths: [],
    instructions,
    notes: [],
  };
}

/** Takes the place of whatever validation had decided. */
const FAILED = { status: "failed", reason: undefined, relatedInstructions: undefined } as const;

function notRun(reason: InstructionResult["reason"]): Verdict {
  return { status: "not-run", reason };
}

function afterFailure(index: number): Verdict {
  return { ...notRun("instruction-failed"), relatedInstructions: [index] };
}

function byAction(changed: readonly ChangedPath[]): ChangedPath[] {
  return ["A", "M", "D"].flatMap((letter) => changed.filter(({ action }) => action === letter));
}

function distinct(changed: readonly ChangedPath[]): ChangedPath[] {
  return [...new Map(changed.map((entry) => [entry.action + entry.path, entry])).values()];
}

function withText(facts: Facts): PatchResult {
  return { ...facts, text: renderFeedback(facts) };
}
