import type { Note } from "../../answer/note.ts";
import type { FileText } from "../../answer/parts.ts";
import type { Caution } from "../../doubts/kinds.ts";
import { lazily } from "../../text/lazy.ts";
import { withoutBom } from "../../text/utf8.ts";
import { type Chunk, editGroups, oldSide, withoutFinalBlank } from "../input/instruction.ts";
import { doubtsAbout } from "./hunk_doubts.ts";
import { evidence, type LineEdit, type Placement } from "./line_edit.ts";
import { type Hit, LineSearch } from "./line_index.ts";
import { settleNumbered } from "./numbered.ts";
import { reindented } from "./reindent.ts";

const loadRecovery = lazily(() => import("./recovery/recover.ts"));

/** Places an update's chunks in a file: strictly if that works, else by recovery. */
export async function matchChunks(
  file: FileText,
  written: readonly Chunk[],
  caution: Caution,
): Promise<Placement> {
  const { path, document } = file;
  const chunks = document.bom ? written.with(0, withoutMark(written[0])) : written;
  const hasNoPlace = (chunk: Chunk) =>
    chunk.numbered && oldSide(chunk).length === 0 &&
    // An empty file has one place only.
    !(chunk.statedStart === 0 && document.lineCount === 0);
  if (chunks.some(hasNoPlace)) return { failure: evidence("numbered-without-old-side"), notes: [] };
  const search = new LineSearch(file, chunks);
  return matchStrictly(search, chunks) ??
    (await loadRecovery()).recover(path, search, chunks, caution);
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
function matchStrictly(search: LineSearch, chunks: readonly Chunk[]): Placement | undefined {
  const edits: LineEdit[] = [];
  const notes: Note[] = [];
  let cursor = 0;
  /** How far from its stated line the last chunk of a unified diff was found. */
  let drift = 0;
  /** The anchors of the last chunk that had lines, and those read since. */
  let [earlierAnchors, anchors] = [new Set<string>(), new Set<string>()];
  for (const written of chunks) {
    let anchor: Hit | undefined;
    if (written.anchor !== undefined) {
      anchors.add(written.anchor);
      // A repeated `class A` must not move on to `class AB`.
      const isRepeated = earlierAnchors.has(written.anchor);
      anchor = isRepeated
        ? search.find([written.anchor], cursor)
        : search.findAnchor(written.anchor, cursor);
      if (anchor) cursor = anchor.start + 1;
      else if (!isRepeated || isBareInsertion(written)) return undefined;
    }
    if (written.lines.length === 0) continue;
    [earlierAnchors, anchors] = [anchors, new Set()];

    const placed = place(search, written, cursor, anchor) ??
      (anchor && place(search, written, anchor.start, anchor));
    if (!placed) return undefined;
    const { chunk } = placed;
    const hit = chunk.numbered
      ? settleNumbered(search.document, chunk, placed.hit, drift)
      : placed.hit;
    if ("kind" in hit) return { failure: hit, notes: [] };
    drift = hit.start - (chunk.statedStart ?? hit.start);

    const groups = editGroups(chunk);
    for (const group of groups) {
      const start = hit.start + group.offset;
      const edit = { start, end: start + group.removed.length, group, added: group.added };
      edits.push(hit.isLoose ? reindented(search, edit) : edit);
    }
    if (groups.length > 0) notes.push(...doubtsAbout(search.document, chunk, hit, anchor));
    const { length } = oldSide(chunk);
    if (length > 0) cursor = hit.start + length;
  }
  // An appended chunk does not move the cursor, so later ones can lie above it.
  return { edits: edits.sort((a, b) => a.start - b.start), notes };
}

function isBareInsertion({ lines }: Chunk): boolean {
  return lines.length > 0 && lines.every(({ sign }) => sign === "+");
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
