import type { RunOptions } from "../fs/run_options.ts";
import { lazily } from "../text/lazy.ts";
import type { Instruction } from "./instruction.ts";
import { type Lowered, Lowering } from "./lower.ts";
import type { Overlay } from "./overlay.ts";
import { Invalid, type Plan, resultOf } from "./plan.ts";
import { proveSkippable } from "./skip.ts";

const loadSyntaxCheck = lazily(() => import("./check_syntax.ts"));

/** Plans each instruction in turn. If one fails, its plan is the last. */
export async function validate(
  instructions: readonly Instruction[],
  overlay: Overlay,
  options: RunOptions,
): Promise<Plan[]> {
  const lowering = new Lowering(overlay, options);
  const plans: Plan[] = [];
  const planOf = (instruction: Instruction, { verdict, change, ...rest }: Lowered): Plan => ({
    steps: [],
    notes: [],
    watched: overlay.takeConsulted(),
    ...rest,
    result: resultOf(instruction, verdict),
    change: change && { ...change, instruction: instruction.index },
  });

  for (const instruction of instructions) {
    try {
      plans.push(planOf(instruction, await lowering.lower(instruction)));
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      const isRefused = error.verdict.error?.kind === "not-permitted";
      const verdict = isRefused ? undefined : proveSkippable(overlay, instructions, instruction);
      if (verdict) plans.push({ ...planOf(instruction, { verdict }), watched: [] });
      else {
        const failure = { ...error.verdict, status: "failed" } as const;
        return [...plans, planOf(instruction, { verdict: failure, notes: error.notes })];
      }
    }
  }
  if (!options.checkSyntax) return plans;

  const { findSyntaxError } = await loadSyntaxCheck();
  const broken = await findSyntaxError(plans.flatMap(({ change }) => change ?? []));
  if (!broken) return plans;
  const verdict = { status: "failed", error: broken.error } as const;
  return [...plans.slice(0, broken.index - 1), planOf(instructions[broken.index - 1], { verdict })];
}
