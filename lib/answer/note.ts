import { escapeControls, joinLines } from "../text/escape.ts";
import { groupBy } from "../text/lists.ts";

/** What a {@linkcode Note} is about. Later releases can add kinds. */
export type NoteKind =
  | "row-relocated"
  | "anchor-ignored"
  | "further-matches"
  | "block-swallowed"
  | "indentation-corrected"
  | "line-repeated"
  | "line-joined"
  | "brackets-unbalanced"
  | "newline-escaped"
  | "conflict-markers"
  | "match-outside-block"
  | "syntax-broken"
  | "syntax-unchecked"
  | "hunk-ambiguous"
  | "hunk-repeated"
  | "hunk-loose"
  | "hunk-recovered"
  | "first-difference"
  | "anchor-not-found"
  | "recovery-refused"
  | "refused-row"
  | "hard-link-parted"
  | "hard-link-shared"
  | "edit-mended"
  | "edit-torn"
  | "edit-not-kept"
  | "patch-inexact"
  | "files-edited"
  | "file-spared"
  | "formatted"
  | "pattern-hint"
  | "alias-followed"
  | "alias-ignored"
  | "nothing-written"
  | "output-cut"
  | "file-passed-over"
  | "session-not-saved";

/** A fact that the caller should know, beside the report or the ledger. */
export interface Note {
  /** What the note is about. */
  kind: NoteKind;
  /** The file that it concerns. */
  path?: string;
  /** The line that it concerns, from 1. */
  line?: number;
  /** The fact, without path and line. */
  message: string;
}

export const NOTHING_WRITTEN: Note = { kind: "nothing-written", message: "nothing was written" };

const MAX_LINES_LISTED = 8;

/** Folds repeats of one kind in one file into the first. */
export function foldNotes(notes: readonly Note[]): Note[] {
  const groups = groupBy(notes, (note) => `${note.kind} ${note.path}`);
  return Array.from(groups.values(), ([first, ...rest]) => {
    if (rest.length === 0) return first;
    const lines = rest.slice(0, MAX_LINES_LISTED).flatMap((note) => note.line ?? []).join(", ");
    const where = lines && `, at line${rest.length > 1 ? "s" : ""} ${lines}`;
    const cut = where && rest.length > MAX_LINES_LISTED ? ", ..." : "";
    return { ...first, message: `${first.message} (and ${rest.length} more${where}${cut})` };
  });
}

export function renderNotes(notes: readonly Note[]): string {
  return joinLines(notes.map(({ path, line, message }) => {
    const place = path === undefined ? "" : line ? `${path}:${line}: ` : `${path}: `;
    return escapeControls(`hpatch: note: ${place}${message}`);
  }));
}
