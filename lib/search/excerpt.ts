import type { Span } from "../text/document.ts";
import { byteLength } from "../text/utf8.ts";

export const MAX_LINE_CHARACTERS = 500;

/** At most 500 characters and `maxBytes` of a line, around `match`, with `…` at each cut. */
export function excerpt(
  line: string,
  maxBytes: number,
  match: Span = { start: 0, end: 0 },
): string {
  if (line.length <= MAX_LINE_CHARACTERS && line.length * 3 <= maxBytes) return line;
  let { start } = match;
  let end = start;
  let characters = 0;
  let bytes = 0;
  const takes = (character: string | undefined): character is string => {
    if (character === undefined || characters === MAX_LINE_CHARACTERS) return false;
    if (bytes + byteLength(character) > maxBytes) return false;
    characters++;
    bytes += byteLength(character);
    return true;
  };
  const growRight = () => {
    const [next] = line.slice(end, end + 2);
    return takes(next) && (end += next.length, true);
  };
  const growLeft = () => {
    const previous = Array.from(line.slice(Math.max(0, start - 2), start)).at(-1);
    return takes(previous) && (start -= previous.length, true);
  };
  while (end < match.end && growRight());
  while ([growLeft(), growRight()].includes(true));
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}
