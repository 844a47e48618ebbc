// Turns a doubt into a refusal or a note, as the table of doubts says.
import type { DoubtKind, DraftNote } from "../../answer/note.ts";
import { type FileText, quoted, say } from "../../answer/parts.ts";
import { type Caution, isRefused } from "../../doubts/kinds.ts";
import type { InstructionError } from "../result.ts";
import { InvalidInstruction } from "./plan.ts";

/** The error for a note, if its kind is refused. The ledger cites no lines, so its message is text. */
export function errorFor(note: DraftNote, caution: Caution): InstructionError | undefined {
  if (!isRefused(note.kind, caution)) return undefined;
  const { kind, path, line, message } = note;
  return { kind: "doubt", doubt: kind as DoubtKind, path: path!, line, detail: message as string };
}

/** Gives the note back, or fails the instruction. Then `evidence` is printed in its place. */
export function heed(note: DraftNote, caution: Caution, evidence?: () => DraftNote[]): DraftNote {
  const error = errorFor(note, caution);
  if (error) throw new InvalidInstruction({ error }, evidence?.());
  return note;
}

/** The same for notes about lines of one file. They get its path, and a refusal shows the line. */
export function heedAll(
  file: FileText,
  notes: readonly DraftNote[],
  caution: Caution,
): DraftNote[] {
  const isEmpty = file.document.lineCount === 0;
  return notes.map((note) => {
    const evidence = () => isEmpty ? [] : [rowNote(file, note.line! - 1, "refused at")];
    return heed({ ...note, path: file.path }, caution, evidence);
  });
}

/** The ledger repeats no text, so the row that a refusal concerns goes into a note. */
export function rowNote(file: FileText, at: number, lead: string): DraftNote {
  const line = Math.min(at, file.document.lineCount - 1);
  const message = say(`${lead} `, quoted(file, line));
  return { kind: "refused-row", path: file.path, line: line + 1, message };
}
