import type { DraftNote } from "../../answer/note.ts";
import type { FileText } from "../../answer/parts.ts";
import type { RunOptions } from "../../change/run_options.ts";
import type { Difference } from "../../text/diff.ts";
import type { Document } from "../../text/document.ts";
import type { Instruction } from "../input/instruction.ts";
import { applyLineEdits, differencesOf, evidence, type LineEdit } from "../place/line_edit.ts";
import { matchChunks } from "../place/match.ts";
import { dependsOnIndentation } from "../place/reindent.ts";
import { Refusal } from "./plan.ts";
import { conflictNotes, heed, refuseElisions, refuseIndentedSyntax, rowNote } from "./review.ts";

/** A file's text after an update. Throws a `Refusal` if the chunks cannot be placed with trust. */
export async function reviseText(
  file: FileText,
  update: Instruction,
  options: RunOptions,
): Promise<{ edited: Document; replaced: Difference[]; notes: DraftNote[] }> {
  const { path, document } = file;
  const placement = await matchChunks(file, update.chunks, options);
  const isAsWritten = !placement.failure &&
    placement.notes.every(({ kind }) => kind !== "hunk-recovered");
  if (!isAsWritten) refuseIndentedSyntax(file, update);
  if (placement.failure) {
    const notes = placement.notes.map((note) => ({ ...note, path }));
    throw new Refusal({ matching: placement.failure }, notes);
  }
  const { edits } = placement;
  if (dependsOnIndentation(path)) refuseUnclearIndentation(file, edits);
  if (options.checkSyntax !== false) refuseElisions(file, edits);

  const edited = document.with(applyLineEdits(document, edits));
  const notes = placement.notes.concat(indentationNotes(edits), conflictNotes(document, edited));
  return { edited, replaced: differencesOf(edits), notes: heed(file, notes, options) };
}

function refuseUnclearIndentation(file: FileText, edits: LineEdit[]): void {
  const edit = edits.find(({ indentation }) => indentation === "unclear");
  if (!edit) return;
  const row = rowNote(file, edit.start, "the file's indentation there is that of");
  throw new Refusal({ matching: evidence("unclear-indentation", [edit]) }, [row]);
}

function indentationNotes(edits: LineEdit[]): DraftNote[] {
  return edits.filter(({ indentation }) => indentation === "corrected").map(({ start }) => ({
    kind: "indentation-corrected",
    line: start + 1,
    message: "the added lines were given the file's indentation",
  }));
}
