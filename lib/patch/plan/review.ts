// The slips that refuse an instruction even though it could be carried out as written.
import type { DoubtKind, DraftNote } from "../../answer/note.ts";
import { type FileText, quoted, say } from "../../answer/parts.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { findLeftMarker } from "../../doubts/conflict_markers.ts";
import { findElision, mentionsElision } from "../../doubts/elision.ts";
import { isRefused } from "../../doubts/kinds.ts";
import { Document } from "../../text/document.ts";
import { withoutBom } from "../../text/utf8.ts";
import { trim } from "../../text/whitespace.ts";
import {
  addedText,
  type Chunk,
  type ChunkLine,
  type Instruction,
  isInert,
} from "../input/instruction.ts";
import type { LineEdit } from "../place/line_edit.ts";
import { LineSearch } from "../place/line_index.ts";
import { Refusal } from "./plan.ts";

const INDENTED_HEADER = /^\s*\*\*\* (?:(?:Add|Delete|Update) File|Move to): /;
const INDENTED_SIGN = /^\s*(?:[+-]|@@(?: |$))/;

/** Whether an add, a delete or an inert update looks odd enough to be held against its file. */
export function needsReview({ kind, chunks }: Instruction): boolean {
  const looksOdd = ({ text }: ChunkLine) =>
    kind === "add"
      ? mentionsElision(text) || /^(?:<{7}|={7}|>{7}|\|{7})/.test(text)
      : kind === "delete" || INDENTED_HEADER.test(text) || INDENTED_SIGN.test(text);
  return chunks.some(({ lines }) => lines.some(looksOdd));
}

/**
 * Holds an instruction that matches no lines against the text that is at its path, if there is any.
 * Gives its notes, or throws a `Refusal`.
 */
export function review(
  path: string,
  file: FileText | undefined,
  instruction: Instruction,
  options: RunOptions,
): DraftNote[] {
  if (instruction.kind === "update") {
    refuseIndentedSyntax(
      file ?? { path, bytes: new Uint8Array(), document: new Document("") },
      instruction,
    );
  } else if (file && instruction.kind === "delete") {
    refuseOtherContent(file, instruction.chunks);
  } else if (file) {
    const { document } = file;
    const [{ lines }] = instruction.chunks;
    const edited = Document.from(addedText(instruction));
    if (options.checkSyntax !== false) refuseElision(file, 0, document.lines(), lines);
    return heed(file, conflictNotes(document, edited), options);
  }
  return [];
}

/** A space before a header or a sign makes context of it, and the edit that it meant is lost. */
export function refuseIndentedSyntax(file: FileText, update: Instruction): void {
  const { path } = file;
  const context = update.chunks.flatMap(({ lines }) => lines.filter(({ sign }) => sign === " "));
  const suspects = context.filter(({ text }) =>
    INDENTED_HEADER.test(text) || INDENTED_SIGN.test(text)
  );
  if (suspects.length === 0) return;
  const unsigned = (line: ChunkLine) => ({ ...line, text: trim(line.text).slice(1) });
  const search = new LineSearch(file, [{ lines: suspects }, { lines: suspects.map(unsigned) }]);
  const lacking = suspects.filter(({ text }) => !search.has(text));
  // Beside real changes, `- item` can be outdated context. Not so if the file has `item` itself.
  const isMeantAsSyntax = (line: ChunkLine) =>
    /^\s*@@/.test(line.text) ||
    /^\s*-.*\w/.test(line.text) && search.has(unsigned(line).text);
  const header = lacking.find(({ text }) => INDENTED_HEADER.test(text));
  const line = header ?? (isInert(update) ? lacking[0] : lacking.find(isMeantAsSyntax));
  if (!line) return;
  const kind = header ? "indented-header" : "indented-lines";
  throw new Refusal({ error: { kind, path, patchLine: line.number } });
}

/** Refuses the first group that puts an elision comment in place of the lines that it removes. */
export function refuseElisions(file: FileText, edits: readonly LineEdit[]): void {
  for (const { start, group } of edits) {
    refuseElision(file, start, group.removed, group.addedLines);
  }
}

function refuseElision(
  file: FileText,
  start: number,
  removed: readonly string[],
  added: readonly ChunkLine[],
): void {
  const { path, document } = file;
  const index = findElision(document, removed, added.map(({ text }) => text));
  if (index === undefined) return;
  const row = rowNote(file, start, `the ${removed.length} lines to be replaced start at`);
  throw new Refusal({ error: { kind: "elision", path, patchLine: added[index].number } }, [row]);
}

/** A unified diff lists the lines of a file that it deletes. Other lines would be lost unseen. */
function refuseOtherContent(file: FileText, chunks: readonly Chunk[]): void {
  const { path, document } = file;
  const lines = chunks.flatMap(({ lines }) => lines);
  const misfit = lines.findIndex(({ text }, i) =>
    i >= document.lineCount || trim(withoutBom(text)) !== trim(document.line(i))
  );
  if (misfit < 0 && lines.length === document.lineCount) return;
  const at = misfit < 0 ? lines.length : misfit;
  const patchLine = (lines[at] ?? lines[at - 1]).number;
  const rows = at < document.lineCount ? [rowNote(file, at, "the file differs at")] : [];
  throw new Refusal({ error: { kind: "other-content", path, patchLine } }, rows);
}

/** The note names the marker by its line before the edit, as all notes of a patch do. */
export function conflictNotes(before: Document, after: Document): DraftNote[] {
  const left = findLeftMarker(before, after);
  if (left === undefined) return [];
  const lines = before.lines();
  const line = Math.max(lines.indexOf(after.line(left), left), lines.indexOf(after.line(left)), 0);
  const message = "a marker of a merge conflict is left, although others of it are removed";
  return [{ kind: "conflict-markers", line: line + 1, message }];
}

/** Gives the notes their path, or throws a `Refusal` for the first one that is refused. */
export function heed(file: FileText, notes: DraftNote[], options: RunOptions): DraftNote[] {
  const { path, document } = file;
  for (const { kind, line = 1, message } of notes) {
    if (!isRefused(kind, options)) continue;
    const rows = document.lineCount === 0 ? [] : [rowNote(file, line - 1, "refused at")];
    const [doubt, detail] = [kind as DoubtKind, message as string];
    throw new Refusal({ error: { kind: "doubt", doubt, path, line, detail } }, rows);
  }
  return notes.map((note) => ({ ...note, path }));
}

/** The ledger repeats no text, so the row that a refusal concerns goes into a note. */
export function rowNote(file: FileText, at: number, lead: string): DraftNote {
  const { path, document } = file;
  const line = Math.min(at, document.lineCount - 1);
  const message = say(`${lead} `, quoted(file, line));
  return { kind: "refused-row", path, line: line + 1, message };
}
