import { diff } from "../text/diff.ts";
import { Document, endsLine } from "../text/document.ts";
import { compose, type LineMap, linesAround, linesKept } from "../text/line_map.ts";
import { Spliced } from "../text/splice.ts";
import type { Edit, Mutation } from "./edit_set.ts";

/** Where a command's new text lies, from its first edit to its last. */
export interface Placement {
  start: number;
  /** The offset of its last character. */
  last: number;
  /** Just after it. */
  end: number;
}

/** A file's final text. Only effective commands have a placement. */
export interface Revision {
  document: Document;
  placements: Map<Mutation, Placement>;
  /** Where the baseline's untouched lines are now. */
  lines?: () => LineMap;
}

/** Applies edits, ending an unterminated last line before the first text appended after it. */
export function applyEdits(baseline: Document, edits: readonly Edit[]): Spliced<Edit> {
  const spliced = new Spliced(baseline.text, edits);
  if (baseline.text === "" || endsLine(baseline.text)) return spliced;
  const first = edits.findIndex((edit) => edit.mutation.command.target?.kind === "eof");
  if (first < 0 || /^[\r\n]/.test(edits[first].text)) return spliced;
  // Another edit can have ended or removed that line already.
  const { start } = spliced.extents[first];
  if (start === 0 || endsLine(spliced.text[start - 1])) return spliced;
  const text = baseline.endingAt(Math.max(0, baseline.lineCount - 2)) + edits[first].text;
  return new Spliced(baseline.text, edits.with(first, { ...edits[first], text }));
}

/** `map` follows an offset of the edited text into `text`, if that is a reformatting of it. */
export function revise(
  baseline: Document,
  edited: Spliced<Edit>,
  text = edited.text,
  map: (offset: number, leans: "forward" | "back") => number = (offset) => offset,
): Revision {
  const placements = new Map<Mutation, Placement>();
  if (text === baseline.text) return { document: baseline, placements };
  for (const [i, { mutation }] of edited.splices.entries()) {
    const { start, end } = edited.extents[i];
    placements.set(mutation, { start: placements.get(mutation)?.start ?? start, last: 0, end });
  }
  const document = baseline.with(text);
  // An edit can give the file a byte order mark, which offsets do not count.
  const markLength = text.length - document.text.length;
  const follow = (offset: number, leans: "forward" | "back") =>
    Math.max(0, map(offset, leans) - markLength);
  for (const placement of placements.values()) {
    const { start, end } = placement;
    placement.start = follow(start, "forward");
    placement.last = follow(Math.max(start, end - 1), "back");
    placement.end = start === end ? placement.start : follow(end, "back");
  }
  const lines = () => {
    const written = markLength === 0 && text === edited.text ? document : new Document(edited.text);
    const kept = linesKept(baseline, written, edited);
    if (written === document) return kept;
    // A formatter does not say which lines it has changed.
    return compose(kept, linesAround(diff(written.lines(), document.lines()), written.lineCount));
  };
  return { document, placements, lines };
}
