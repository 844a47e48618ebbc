import type { FileChange } from "../fs/file_change.ts";
import type { Attributes } from "../fs/staging.ts";
import type { Note } from "../text/note.ts";
import { type Instruction, isInert } from "./instruction.ts";
import type { ChangedPath, InstructionResult, OperationLabel } from "./result.ts";

/** A directory entry, and the name that feedback gives it. */
export interface Place {
  location: string;
  path: string;
}

/** The primitive changes that instructions are lowered to. */
export type Step =
  | { kind: "make-directory"; place: Place }
  /** Puts a new file in the entry. */
  | { kind: "create"; place: Place; bytes: Uint8Array; attributes: Attributes }
  /** Changes the content of the file that is there, for all its names. */
  | { kind: "rewrite"; place: Place; bytes: Uint8Array }
  | { kind: "rename"; place: Place; source: Place }
  /** Changes only the case or Unicode form of a name, on a disk that folds them. */
  | { kind: "respell"; place: Place; from: string; to: string }
  | { kind: "remove"; place: Place };

/** What validation decided for one instruction. */
export interface Plan {
  /** As it stands if nothing goes wrong. */
  result: InstructionResult;
  steps: Step[];
  /** The locations that must still be as validation saw them. */
  watched: string[];
  changed?: ChangedPath;
  change?: FileChange;
  notes: Note[];
}

export type Verdict = Partial<Omit<InstructionResult, "index" | "operation">>;

/** Ends the validation of an instruction. */
export class Refusal {
  constructor(
    readonly verdict: Pick<InstructionResult, "error" | "matching">,
    readonly notes: Note[] = [],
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
