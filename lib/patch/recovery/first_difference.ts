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
  // Two lines can agree by chance, unless they close in the difference.
  const isNear = agreed >= 3 || (agreed === 2 && agreement[0] && agreement.at(-1));
  const line = start + differing;
  if (!isNear || differing < 0 || line < 0 || line >= document.lineCount) return [];
  const message = `the nearest match first differs at ${previewRow(document, line)}`;
  return [{ kind: "first-difference", line: line + 1, message }];
}
