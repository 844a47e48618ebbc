// The slips that refuse an instruction even though it could be carried out as written.
import type { RunOptions } from "../../change/run_options.ts";
import { refusingFlag } from "../../doubts/kinds.ts";
import { Document } from "../../text/document.ts";
import { previewRow } from "../../text/escape.ts";
import type { Note } from "../../answer/note.ts";
import { findLeftMarker } from "../../doubts/conflict_markers.ts";
import { findElision, mentionsElision } from "../../doubts/elision.ts";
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
  document: Document | undefined,
  instruction: Instruction,
  options: RunOptions,
): Note[] {
  if (instruction.kind === "update") {
    refuseIndentedSyntax(path, document ?? new Document(""), instruction);
  } else if (document && instruction.kind === "delete") {
    refuseOtherContent(path, document, instruction.chunks);
  } else if (document) {
    const [{ lines }] = instruction.chunks;
    const edited = Document.from(addedText(instruction));
    if (options.checkSyntax !== false) refuseElision(path, document, 0, document.lines(), lines);
    return heed(path, document, conflictNotes(document, edited), options);
  }
  return [];
}

/** A space before a header or a sign makes context of it, and the edit that it meant is lost. */
export function refuseIndentedSyntax(path: string, document: Document, update: Instruction): void {
  const context = update.chunks.flatMap(({ lines }) => lines.filter(({ sign }) => sign === " "));
  const suspects = context.filter(({ text }) =>
    INDENTED_HEADER.test(text) || INDENTED_SIGN.test(text)
  );
  if (suspects.length === 0) return;
  const unsigned = (line: ChunkLine) => ({ ...line, text: trim(line.text).slice(1) });
  const search = new LineSearch(document, [{ lines: suspects }, { lines: suspects.map(unsigned) }]);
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
export function refuseElisions(path: string, document: Document, edits: readonly LineEdit[]): void {
  for (const { start, group } of edits) {
    refuseElision(path, document, start, group.removed, group.addedLines);
  }
}

function refuseElision(
  path: string,
  document: Document,
  start: number,
  removed: readonly string[],
  added: readonly ChunkLine[],
): void {
  const index = findElision(document, removed, added.map(({ text }) => text));
  if (index === undefined) return;
  const row = rowNote(path, document, start, `the ${removed.length} lines to be replaced start at`);
  throw new Refusal({ error: { kind: "elision", path, patchLine: added[index].number } }, [row]);
}

/** A unified diff lists the lines of a file that it deletes. Other lines would be lost unseen. */
function refuseOtherContent(path: string, document: Document, chunks: readonly Chunk[]): void {
  const lines = chunks.flatMap(({ lines }) => lines);
  const misfit = lines.findIndex(({ text }, i) =>
    i >= document.lineCount || trim(withoutBom(text)) !== trim(document.line(i))
  );
  if (misfit < 0 && lines.length === document.lineCount) return;
  const at = misfit < 0 ? lines.length : misfit;
  const patchLine = (lines[at] ?? lines[at - 1]).number;
  const rows = at < document.lineCount ? [rowNote(path, document, at, "the file differs at")] : [];
  throw new Refusal({ error: { kind: "other-content", path, patchLine } }, rows);
}

/** The note names the marker by its line before the edit, as all notes of a patch do. */
export function conflictNotes(before: Document, after: Document): Note[] {
  const left = findLeftMarker(before, after);
  if (left === undefined) return [];
  const lines = before.lines();
  const line = Math.max(lines.indexOf(after.line(left), left), lines.indexOf(after.line(left)), 0);
  const message = "a marker of a merge conflict is left, although others of it are removed";
  return [{ kind: "conflict-markers", line: line + 1, message }];
}

/** Gives the notes their path, or throws a `Refusal` for the first one that a flag forbids. */
export function heed(path: string, document: Document, notes: Note[], options: RunOptions): Note[] {
  for (const { kind: noteKind, line = 1, message: detail } of notes) {
    const flag = refusingFlag(noteKind, options);
    if (!flag) continue;
    const rows = document.lineCount === 0 ? [] : [rowNote(path, document, line - 1, "refused at")];
    throw new Refusal({ error: { kind: "strict", path, line, detail, flag, noteKind } }, rows);
  }
  return notes.map((note) => ({ ...note, path }));
}

/** The ledger repeats no text, so the row that a refusal concerns goes into a note. */
export function rowNote(path: string, document: Document, at: number, lead: string): Note {
  const line = Math.min(at, document.lineCount - 1);
  const message = `${lead} ${previewRow(document, line)}`;
  return { kind: "refused-row", path, line: line + 1, message };
}
