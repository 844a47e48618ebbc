import { foldNotes, type Note, renderNotes } from "../answer/note.ts";
import type { Printed } from "../answer/printed.ts";
import type { Span } from "../text/document.ts";
import { clip, escapeControls } from "../text/escape.ts";
import { shortHash } from "../text/hash.ts";
import { MAX_OUTPUT_BYTES } from "../text/limits.ts";
import { groupBy } from "../text/lists.ts";
import { byteLength } from "../text/utf8.ts";
import { excerpt, MAX_LINE_CHARACTERS } from "./excerpt.ts";
import type { PrintedListing, Row } from "./listing.ts";
import type { TextFile } from "./text_file.ts";

/** What a page takes whole or not at all. */
export interface Item {
  text: string;
  row?: Row;
  /** The file whose lines `row` names. */
  file?: TextFile;
}

/** The output of one call: whole rows, notes and errors, within a number of bytes. */
export class Page<T extends Item> {
  readonly notes: Note[] = [];
  readonly errors: string[] = [];
  /** The items that did not fit, in order. `add` keeps only the first that it refuses. */
  readonly leftOut: T[] = [];
  /** The caller asked for pages. Otherwise the only limit is that of all output. */
  readonly isPaged: boolean;
  #maxBytes: number;
  #items: T[] = [];
  #size = 0;

  constructor(maxBytes?: number) {
    this.isPaged = maxBytes !== undefined;
    this.#maxBytes = Math.min(maxBytes ?? Infinity, MAX_OUTPUT_BYTES);
  }

  get isFull(): boolean {
    return this.leftOut.length > 0;
  }

  /** Returns false, and adds nothing, if the item does not fit. */
  add(item: T): boolean {
    if (this.isFull) return false;
    const size = this.#size + byteLength(item.text);
    if (size > this.#maxBytes) this.leftOut.push(item);
    else {
      this.#items.push(item);
      this.#size = size;
    }
    return !this.isFull;
  }

  /** A line as this page shows it. `findMatch` is only asked about a long one. */
  shorten(line: string, findMatch?: () => Span | undefined): Pick<Row, "text" | "isCut"> {
    // Half of even the smallest page is left for the path and the notes.
    const room = Math.max(MAX_LINE_CHARACTERS, this.#maxBytes / 2);
    if (!this.isPaged || (line.length <= MAX_LINE_CHARACTERS && byteLength(line) <= room)) {
      return { text: line };
    }
    const text = excerpt(line, room, findMatch?.());
    return text === line ? { text } : { text, isCut: true };
  }

  /** The item for one line of a file: `prefix`, then `LINE:HASH TEXT`. */
  lineItem(prefix: string, file: TextFile, line: number, findMatch?: () => Span | undefined): Item {
    const whole = file.document.line(line);
    const shown = this.shorten(whole, findMatch);
    const row = { path: file.path, line: line + 1, hash: shortHash(whole), ...shown };
    return { text: `${prefix}${row.line}:${row.hash} ${row.text}\n`, row, file };
  }

  /** `describeRest` words what is `leftOut`. Rows give way until its note fits too. */
  finish(describeRest: () => Note): PrintedListing {
    const { notes, error } = this.#remarks();
    const allNotes = () => this.isFull ? [...notes, describeRest()] : notes;
    const errorBytes = error ? byteLength(escapeControls(`hpatch: ${error}\n`)) : 0;
    const size = () => this.#size + errorBytes + byteLength(renderNotes(allNotes()));
    while (this.isPaged && this.#items.length > 0 && size() > this.#maxBytes) {
      this.leftOut.unshift(this.#items.pop()!);
      this.#size -= byteLength(this.leftOut[0].text);
    }
    return {
      text: this.#items.map(({ text }) => text).join(""),
      rows: this.#items.flatMap(({ row }) => row ?? []),
      notes: allNotes(),
      ...error && { error },
      printed: this.#printed(),
    };
  }

  /** On a page, notes that crowd out the rows are folded, and a long error loses its end. */
  #remarks(): { notes: Note[]; error: string } {
    const error = this.errors.join("; ");
    if (!this.isPaged) return { notes: this.notes, error };
    const share = this.#maxBytes / 5;
    const fits = (notes: Note[]) => byteLength(renderNotes(notes)) <= share;
    const folded = () =>
      foldNotes(this.notes.map(({ kind, path, message }) => ({
        kind,
        message: within(path ? `${path}: ${message}` : message, share / 2),
      })));
    return {
      notes: fits(this.notes) ? this.notes : folded(),
      error: within(error, this.#size === 0 ? 3 * share : share),
    };
  }

  #printed(): Printed[] {
    const byFile = groupBy(this.#items.filter(({ file, row }) => file && row), ({ file }) => file!);
    return Array.from(byFile, ([{ location, document, encoding }, items]) => {
      const lines = items.flatMap(({ row }) => [row!.line! - 1, (row!.endLine ?? row!.line!) - 1]);
      return {
        location,
        document,
        form: "rows" as const,
        lines: [...new Set(lines)].sort((a, b) => a - b),
        // Made anew when asked for, or a search would hold each of its files twice.
        get bytes() {
          return encoding.encode(document.content)!;
        },
      };
    });
  }
}

/** The start of `text`, such that it takes at most `bytes` when printed. */
function within(text: string, bytes: number): string {
  const fits = (text: string) => byteLength(escapeControls(text)) <= bytes;
  if (fits(text)) return text;
  let length = Math.floor(bytes);
  while (length > 0 && !fits(`${clip(text, length)}…`)) length = Math.floor(length * 0.9);
  return `${clip(text, length)}…`;
}
