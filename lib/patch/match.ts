import type { Document } from "../text/document.ts";
import { lazily } from "../text/lazy.ts";
import { occurrences, take } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import { withoutBom } from "../text/utf8.ts";
import { type Chunk, editGroups, newSide, oldSide, withoutFinalBlank } from "./instruction.ts";
import { applyLineEdits, evidence, type LineEdit } from "./line_edit.ts";
import { type Hit, LineSearch } from "./line_index.ts";
import type { MatchingEvidence } from "./result.ts";

const loadRecovery = lazily(() => import("./recovery/recover.ts"));

/** The edited text, or why there is none. The notes have no path yet. */
export type Match =
  | { text: string; failure?: undefined; notes: Note[] }
  | { failure: MatchingEvidence; notes: Note[] };

/** Places an update's chunks in a file: strictly if that works, else by recovery. */
export async function matchChunks(
  path: string,
  document: Document,
  written: readonly Chunk[],
): Promise<Match> {
  const chunks = document.bom ? written.with(0, withoutMark(written[0])) : written;
  if (chunks.some((chunk) => chunk.numbered && oldSide(chunk).length === 0)) {
    return { failure: evidence("numbered-without-old-side"), notes: [] };
  }
  const sought = chunks.flatMap(({ anchor, lines }) =>
    lines.map(({ text }) => text).concat(anchor ?? [])
  );
  const search = new LineSearch(document, sought);
  return matchStrictly(search, chunks) ??
    (await loadRecovery()).recover(path, search, chunks);
}

/** To OpenAI's tool a byte order mark is part of line 1, so patches made for it can hold one. */
function withoutMark(chunk: Chunk): Chunk {
  const firsts = ["+", "-"].map((other) => chunk.lines.find(({ sign }) => sign !== other));
  const lines = chunk.lines.map((line) =>
    firsts.includes(line) ? { ...line, text: withoutBom(line.text) } : line
  );
  return { ...chunk, lines };
}

/** Undefined if an anchor or an old side is not found. */
function matchStrictly(search: LineSearch, chunks: readonly Chunk[]): Match | undefined {
  const edits: LineEdit[] = [];
  const notes: Note[] = [];
  let cursor = 0;
  for (const written of chunks) {
    const anchor = written.anchor === undefined ? undefined : search.find([written.anchor], cursor);
    if (anchor) cursor = anchor.start + 1;
    else if (written.anchor !== undefined) return undefined;

    const placed = place(search, written, cursor, anchor);
    if (!placed) return undefined;
    const { chunk, hit } = placed;
    const { length } = oldSide(chunk);
    if (chunk.numbered && hit.next !== undefined) {
      const spans = [hit.start, hit.next].map((start) => ({ start, end: start + length }));
      return { failure: evidence("numbered-ambiguous", spans), notes: [] };
    }

    const groups = editGroups(chunk);
    for (const group of groups) {
      const start = hit.start + group.offset;
      edits.push({ start, end: start + group.removed.length, group });
    }
    if (groups.length > 0) {
      notes.push(...doubtsAbout(hit, anchor), ...repetition(search.document, chunk, hit, anchor));
    }
    if (length > 0) cursor = hit.start + length;
  }
  // An appended chunk does not move the cursor, so later ones can lie above it.
  edits.sort((a, b) => a.start - b.start);
  return { text: applyLineEdits(search.document, edits), notes };
}

function place(
  search: LineSearch,
  chunk: Chunk,
  cursor: number,
  anchor?: Hit,
): { chunk: Chunk; hit: Hit } | undefined {
  const { lineCount } = search.document;
  const find = (old: string[]) =>
    search.find(old, chunk.endOfFile ? Math.max(cursor, lineCount - old.length) : cursor);
  const old = oldSide(chunk);
  if (old.length === 0) {
    const next = anchor?.next === undefined ? undefined : anchor.next + 1;
    return { chunk, hit: { start: anchor ? cursor : lineCount, next, isLoose: false } };
  }
  const hit = find(old);
  if (hit) return { chunk, hit };

  const shorter = withoutFinalBlank(chunk);
  if (!shorter) return undefined;
  const retried = old.length > 1
    ? find(old.slice(0, -1))
    : { start: chunk.endOfFile ? lineCount : cursor, isLoose: !anchor && lineCount > 0 };
  return retried && { chunk: shorter, hit: retried };
}

function doubtsAbout({ start, next, isLoose }: Hit, anchor?: Hit): Note[] {
  const line = start + 1;
  const notes: Note[] = [];
  const isPinned = anchor && anchor.next === undefined && start === anchor.start + 1;
  if (next !== undefined && !isPinned) {
    const message = `a hunk that was placed here also fits at line ${next + 1}`;
    notes.push({ kind: "hunk-ambiguous", line, message });
  }
  if (isLoose) {
    const message = "a hunk matched only loosely, with other whitespace or typography";
    notes.push({ kind: "hunk-loose", line, message });
  }
  return notes;
}

/** A hunk that is sent twice passes its own result on the way from its anchor to a twin. */
function repetition(document: Document, chunk: Chunk, { start }: Hit, anchor?: Hit): Note[] {
  if (!anchor || !chunk.lines.some(({ sign, text }) => sign === "+" && text.trim() !== "")) {
    return [];
  }
  const results = occurrences(
    newSide(chunk),
    (line) => document.line(line),
    anchor.start + 1,
    start,
  );
  return take(results, 1).map((line) => ({
    kind: "hunk-repeated",
    line: start + 1,
    message: `a hunk was placed here although its result was already at line ${line + 1}`,
  }));
}
