import type { Cancellation } from "../fs/cancellation.ts";
import { asSystemError, failureOf } from "../fs/file_system.ts";
import { isWithin } from "../fs/resolver.ts";
import { Staging } from "../fs/staging.ts";
import { type Aftermath, inspectAftermath } from "./aftermath.ts";
import { Expectations } from "./expectations.ts";
import type { Overlay } from "./overlay.ts";
import type { Plan, Step } from "./plan.ts";
import type { InstructionError, InstructionResult, PatchFailure } from "./result.ts";
import { StepRunner } from "./steps.ts";

export interface Execution {
  /** The results of the plans that were carried out in full, which are the first ones. */
  finished: InstructionResult[];
  /** The next plan failed. */
  aftermath?: Aftermath;
  /** Or the run ended between two. */
  stop?: PatchFailure;
}

/** Runs the plans in order, until one fails or the run is stopped. Nothing is rolled back. */
export async function execute(
  plans: readonly Plan[],
  overlay: Overlay,
  cancellation: Cancellation,
  onInstruction?: (result: InstructionResult) => void,
): Promise<Execution> {
  const expected = new Expectations(overlay.tree.fs, overlay.observed);
  const finished: InstructionResult[] = [];
  const stopped = (kind: "cancelled" | "stopped") => (
    { finished, stop: { kind, afterInstruction: finished.length } }
  );
  for (const plan of plans) {
    if (await cancellation.requested()) return stopped("cancelled");
    const aftermath = findDrift(plan, overlay, expected) ?? runSteps(plan, overlay, expected);
    if (aftermath) return { finished, aftermath };
    const { result } = plan;
    finished.push(result.status === "planned" ? { ...result, status: "applied" } : result);
    try {
      onInstruction?.(finished.at(-1)!);
    } catch {
      if (finished.length < plans.length) return stopped("stopped");
    }
  }
  return { finished };
}

function findDrift(
  { watched }: Plan,
  { tree }: Overlay,
  expected: Expectations,
): Aftermath | undefined {
  for (const location of watched) {
    // Replacing a directory above the root would show in the root.
    if (location !== tree.root && isWithin(tree.root, location)) continue;
    let error: InstructionError | undefined;
    try {
      if (expected.hasDrifted(location)) {
        error = { kind: "drift", path: tree.display(location) };
      }
    } catch (cause) {
      const detail = asSystemError(cause).message;
      error = { kind: "inaccessible", path: tree.display(location), detail };
    }
    if (error) return { error, effects: [], finalStates: [], changed: [], tree: "unchanged" };
  }
}

function runSteps(
  plan: Plan,
  { tree }: Overlay,
  expected: Expectations,
): Aftermath | undefined {
  const staging = new Staging(tree.fs);
  const runner = new StepRunner(tree.fs, staging, (location) => expected.at(location));
  const steps = [...plan.steps];
  const done: Step[] = [];
  let cause = failureOf(() => {
    for (const step of steps) {
      const rest = runner.run(step);
      done.push(step);
      if (rest) steps.push(rest);
    }
  });
  const leftovers = staging.cleanUp();
  if (!cause && leftovers.length === 0) {
    cause = failureOf(() => expected.confirm(done));
    if (!cause) return undefined;
  }
  const error: InstructionError = {
    kind: "system",
    step: !cause ? "clean-up" : nameOf(steps[done.length], plan),
    detail: cause?.message ?? "it could not be removed",
  };
  return inspectAftermath(tree, expected, { steps, done, leftovers, error });
}

/** The step that failed. With none left to run, it was their verification. */
function nameOf(step: Step | undefined, { result: { operation } }: Plan) {
  if (!step) return "verify";
  if (operation.kind === "move" || step.kind === "respell") return "move";
  if (step.kind !== "remove") return "write";
  return operation.kind === "delete" ? "delete" : "remove-source";
}
