import type { DraftNote } from "../../answer/note.ts";
import type { Difference } from "../../text/diff.ts";
import { type Document, endsLine, type Span } from "../../text/document.ts";
import { type LineMap, linesAround } from "../../text/line_map.ts";
import type { EditGroup } from "../input/instruction.ts";
import type { LineRange, MatchingEvidence } from "../result.ts";

/** An edit group, placed at the lines of the file that it replaces. */
export interface LineEdit extends Span {
  group: EditGroup;
  /** The group's added lines, as they are to be written here. */
  added: readonly string[];
  /** Present if the patch indents the lines of this place otherwise than the file does. */
  indentation?: "corrected" | "unclear";
}

/** Where an update's groups go. The notes have no path yet. */
export interface Placed {
  edits: LineEdit[];
  notes: DraftNote[];
  failure?: undefined;
}

/** Why they have no place. */
export interface Unplaced {
  failure: MatchingEvidence;
  notes: DraftNote[];
}

export type Placement = Placed | Unplaced;

/** What an update of any form makes of a file. */
export interface Revision extends Placed {
  edited: Document;
  /** The lines that it keeps, if that is known. */
  lines?: () => LineMap;
}

export function revisionOf(document: Document, placement: Placement): Revision | Unplaced {
  if (placement.failure) return placement;
  const { edits } = placement;
  const kept = linesAround(differencesOf(edits), document.lineCount);
  const edited = document.with(applyLineEdits(document, edits));
  return { ...placement, edited, lines: () => kept };
}

/** The text of the lines of `span` after `edits`, which are in order and lie within it. */
export function applyLineEdits(
  document: Document,
  edits: readonly LineEdit[],
  span: Span = { start: 0, end: document.lineCount },
): string {
  const parts: string[] = [];
  let copied = span.start;
  const copyUpTo = (line: number) => line > copied && parts.push(document.textOf(copied, line));
  for (const edit of edits) {
    const { added, group: { isLast, chunk } } = edit;
    copyUpTo(edit.start);
    copied = edit.end;
    if (added.length === 0) continue;
    const ending = document.endingAt(Math.max(0, edit.end - 1));
    if (parts.length > 0 && !endsLine(parts.at(-1)!)) parts.push(ending);
    // Only the file's last line can go without a terminator.
    const isBare = chunk.unterminated && isLast && edit.end === document.lineCount;
    parts.push(added.join(ending) + (isBare ? "" : ending));
  }
  copyUpTo(span.end);
  return parts.join("");
}

/** The lines that each edit removes, and where its added lines are in the result. */
function differencesOf(edits: readonly LineEdit[]): Difference[] {
  let shift = 0;
  return edits.map(({ start, end, added }) => {
    const after = { start: start + shift, end: start + shift + added.length };
    shift = after.end - end;
    return { before: { start, end }, after };
  });
}

export function unplaced(...[kind, spans]: Parameters<typeof evidence>): Unplaced {
  return { failure: evidence(kind, spans), notes: [] };
}

const MAX_RANGES = 3;

export function evidence(
  kind: MatchingEvidence["kind"],
  spans: readonly Span[] = [],
): MatchingEvidence {
  return { kind, ranges: spans.slice(0, MAX_RANGES).map(toRange) };
}

function toRange({ start, end }: Span): LineRange {
  return { first: start + 1, last: Math.max(start + 1, end) };
}

/** Places for one edit group. */
export const MAX_CANDIDATES = 64;

/** Ways to place all the groups of one update. */
export const MAX_MAPPINGS = 256;
