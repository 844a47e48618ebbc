import { lazily } from "../../text/lazy.ts";
import type { Instruction } from "../input/instruction.ts";

const loadBinary = lazily(() => import("../input/diff/binary.ts"));

/** Git abbreviates to no fewer digits by default, and a model does not hit them by chance. */
const MIN_DIGITS = 7;

/**
 * Whether a diff's `index` line names `result`. Then that is the very file which its author had,
 * and nothing about the way that it was reached is in doubt.
 */
export async function isVouchedForByGit(
  { diff }: Instruction,
  result: Uint8Array,
): Promise<boolean> {
  const id = diff?.ids?.fresh ?? "";
  return id.length >= MIN_DIGITS && await (await loadBinary()).isNamedBy(id, result);
}
