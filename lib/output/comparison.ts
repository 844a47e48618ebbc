import type { FileChange, FileVersion } from "../fs/file_change.ts";
import { diff, type Difference } from "../text/diff.ts";
import { Document, type Span } from "../text/document.ts";
import { decode } from "../text/utf8.ts";

/** The two texts of a change, and the lines in which they differ. */
export interface Comparison {
  before: Document;
  after: Document;
  differences: Difference[];
}

/** Undefined unless both sides are text. A symlink has no lines. */
export function compare(change: FileChange): Comparison | undefined {
  const [before, after] = [change.before, change.after].map(documentOf);
  return before && after &&
    { before, after, differences: diff(before.wholeLines(), after.wholeLines()) };
}

function documentOf(version?: FileVersion): Document | undefined {
  if (!version || version.target !== undefined) return new Document("");
  const content = version.bytes && decode(version.bytes);
  return content === undefined ? undefined : Document.from(content);
}

// Words are marked in a block up to this long, and only if this share of a side stays.
const MAX_MARKED_LENGTH = 20_000;
const MIN_KEPT_SHARE = 0.4;

/** The offsets of the words that changed, on each side of one difference. */
export function changedWords(
  comparison: Comparison,
  lines: Difference,
): Record<keyof Difference, Span[]> {
  const none = { before: [], after: [] };
  const [old, fresh] = (["before", "after"] as const).map((side) => {
    const document = comparison[side];
    const [start, end] = [document.start(lines[side].start), document.start(lines[side].end)];
    const text = end - start > MAX_MARKED_LENGTH ? "" : document.text.slice(start, end);
    const words: string[] = text.match(/[\p{L}\p{M}\p{N}_]+|[ \t]+|[^]/gu) ?? [];
    const starts = [start];
    for (const word of words) starts.push(starts.at(-1)! + word.length);
    const locate = (span: Span) => ({ start: starts[span.start], end: starts[span.end] });
    return { words, locate, length: text.length };
  });
  if (old.length === 0 || fresh.length === 0) return none;
  const changes = diff(old.words, fresh.words);
  const before = changes.map((change) => old.locate(change.before));
  const after = changes.map((change) => fresh.locate(change.after));
  const kept = before.reduce((rest, { start, end }) => rest - (end - start), old.length);
  return kept < MIN_KEPT_SHARE * Math.min(old.length, fresh.length) ? none : { before, after };
}
