import { previewRow } from "../../text/escape.ts";
import type { Note } from "../../text/note.ts";
import { type Chunk, oldSide } from "../instruction.ts";
import type { LineSearch } from "../line_index.ts";

// A line that is all over the file says little about where a chunk belongs.
const MAX_VOTES_PER_LINE = 100;

/** Names the row at which the nearest match of a chunk's old side first differs, if one is near. */
export function firstDifference(search: LineSearch, chunk: Chunk): Note[] {
  const { document, loosest } = search;
  const old = oldSide(chunk);
  const votes = new Map<number, number>();
  for (const [i, text] of old.entries()) {
    const places = loosest.placesOf(text);
    if (places.length > MAX_VOTES_PER_LINE) continue;
    for (const line of places) votes.set(line - i, (votes.get(line - i) ?? 0) + 1);
  }
  if (votes.size === 0) return [];
  const [start] = [...votes].reduce((best, entry) => entry[1] > best[1] ? entry : best);

  const agreement = old.map((text, i) => loosest.isAt(text, start + i));
  const agreed = agreement.filter(Boolean).length;
  const differing = agreement.indexOf(false);
  const line = start + differing;
  if (differing < 0 || line < 0 || line >= document.lineCount) return [];
  // A line or two can agree by chance, unless they close in the difference or it is a small one.
  const isNear = agreed >= 3 || (agreement[0] && agreement.at(-1)) ||
    areAlike(old[differing].trim(), document.line(line).trim());
  if (!isNear) return [];
  const message = `the nearest match first differs at ${previewRow(document, line)}`;
  return [{ kind: "first-difference", line: line + 1, message }];
}

/** Whether the two start or end alike for at least half of the longer. */
function areAlike(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return 2 * (head + tail) >= Math.max(a.length, b.length);
}
