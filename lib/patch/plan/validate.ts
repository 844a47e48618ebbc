import type { Overlay } from "../../change/overlay.ts";
import type { RunOptions } from "../../change/run_options.ts";
import type { Cancellation } from "../../fs/cancellation.ts";
import { lazily } from "../../text/lazy.ts";
import type { Instruction } from "../input/instruction.ts";
import { Future } from "./later_instructions.ts";
import { type Lowered, Lowering } from "./lower.ts";
import { type InstructionPlan, Refusal, resultOf } from "./plan.ts";
import { proveSkippable } from "./skip.ts";

const loadSyntaxCheck = lazily(() => import("./check_syntax.ts"));

/** Plans each instruction in turn. If one fails, its plan is the last. Undefined if cancelled. */
export async function validate(
  instructions: readonly Instruction[],
  overlay: Overlay,
  cancellation: Cancellation,
  options: RunOptions,
): Promise<InstructionPlan[] | undefined> {
  const lowering = new Lowering(overlay, options);
  const future = new Future(overlay, instructions);
  const plans: InstructionPlan[] = [];
  const planOf = (
    instruction: Instruction,
    { verdict, change, ...rest }: Lowered,
  ): InstructionPlan => ({
    steps: [],
    notes: [],
    watched: overlay.takeConsulted(),
    ...rest,
    result: resultOf(instruction, verdict),
    change: change && { ...change, instruction: instruction.index },
  });

  for (const instruction of instructions) {
    if (await cancellation.requested()) return undefined;
    try {
      plans.push(planOf(instruction, await lowering.lower(instruction)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const isRefused = error.verdict.error?.kind === "not-permitted";
      const verdict = isRefused ? undefined : proveSkippable(overlay, future, instruction);
      if (verdict) plans.push({ ...planOf(instruction, { verdict }), watched: [] });
      else {
        const failure = { ...error.verdict, status: "failed" } as const;
        return [...plans, planOf(instruction, { verdict: failure, notes: error.notes })];
      }
    }
  }
  if (options.checkSyntax === false) return plans;

  const { findSyntaxError } = await loadSyntaxCheck();
  const broken = await findSyntaxError(plans, options);
  if (!broken) return plans;
  const verdict = { status: "failed", error: broken.error } as const;
  return [...plans.slice(0, broken.index - 1), planOf(instructions[broken.index - 1], { verdict })];
}
