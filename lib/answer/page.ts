import { counted } from "../text/escape.ts";
import { type Note, renderNotes } from "./note.ts";
import { byteLength } from "../text/utf8.ts";

// Room for the note that tells of the cut.
const RESERVE_BYTES = 200;

/** What can go from the answer to an edit, the least needed first. Within each, the last goes first. */
const DISPENSABLE = [
  // The rows of a report, and the context of a refusal, which is indented.
  /^(refs |\d+:[0-9a-f]{4} | {2}(?!C\d+:))/,
  // What a ledger says of instructions that went as planned or were not reached.
  /^([AMD] |\d+\. \[(?!FAILED))/,
  /^/,
];

/**
 * Keeps the text and notes of an edit within a number of bytes. The first line always stays, and so
 * does as much as fits of the rest of the outcome.
 */
export function fit(
  text: string,
  notes: Note[],
  maxBytes: number,
): { text: string; notes: Note[] } {
  const sizeOf = (note: Note) => byteLength(renderNotes([note]));
  const noteBytes = notes.reduce((sum, note) => sum + sizeOf(note), 0);
  if (byteLength(text) + noteBytes <= maxBytes) return { text, notes };

  let room = maxBytes - RESERVE_BYTES;
  let noteRoom = Math.max(room / 4, room - byteLength(text));
  const keptNotes = notes.filter((note) => (noteRoom -= sizeOf(note)) >= 0);
  for (const note of keptNotes) room -= sizeOf(note);

  const lines = text.split(/(?<=\n)/).map((line) => shortened(line, room / 2));
  const kept = lines.map(() => true);
  let size = lines.reduce((sum, line) => sum + byteLength(line), 0);
  for (const pattern of DISPENSABLE) {
    for (let i = lines.length - 1; i > 0 && size > room; i--) {
      if (!kept[i] || !pattern.test(lines[i])) continue;
      kept[i] = false;
      size -= byteLength(lines[i]);
    }
  }
  const lost = [
    counted(kept.filter((stays) => !stays).length, "line"),
    counted(notes.length - keptNotes.length, "note"),
  ];
  const message = `${lost.join(" and ")} of this answer are left out, to keep within ${maxBytes} ` +
    "bytes; read the files for their rows";
  return {
    text: lines.filter((_, i) => kept[i]).join(""),
    notes: [...keptNotes, { kind: "output-cut", message }],
  };
}

function shortened(line: string, maxBytes: number): string {
  // No UTF-16 unit takes more than three bytes.
  return byteLength(line) <= maxBytes
    ? line
    : `${line.slice(0, maxBytes / 3 - 2).toWellFormed()}…\n`;
}
