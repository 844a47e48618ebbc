import type { ChangedPath } from "../../answer/head.ts";
import type { DraftNote } from "../../answer/note.ts";
import type { Batch } from "../../change/step.ts";
import type { FileChange } from "../../fs/file_change.ts";
import { type Instruction, isInert } from "../input/instruction.ts";
import type { InstructionResult, OperationLabel } from "../result.ts";

/** What validation decided for one instruction. */
export interface InstructionPlan extends Batch {
  /** As it stands if nothing goes wrong. */
  result: InstructionResult;
  /** What feedback calls the entries that the instruction names. */
  places?: { location: string; path: string }[];
  changed?: ChangedPath;
  change?: FileChange;
  notes: DraftNote[];
}

export type Verdict = Partial<Omit<InstructionResult, "index" | "operation">>;

/** Ends the validation of an instruction. */
export class Refusal {
  constructor(
    readonly verdict: Pick<InstructionResult, "error" | "matching">,
    readonly notes: DraftNote[] = [],
  ) {}
}

export function resultOf(instruction: Instruction, verdict: Verdict): InstructionResult {
  return {
    index: instruction.index,
    operation: labelOf(instruction),
    status: "planned",
    effects: [],
    finalStates: [],
    ...verdict,
  };
}

function labelOf(instruction: Instruction): OperationLabel {
  const { kind, path, destination } = instruction;
  if (destination === undefined) return { kind, path };
  return { kind: isInert(instruction) ? "move" : "update-and-move", path, destination };
}
