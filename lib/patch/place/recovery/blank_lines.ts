import { trim } from "../../../text/whitespace.ts";
import type { Chunk, ChunkLine } from "../../input/instruction.ts";
import type { LineSearch } from "../line_index.ts";
import { MAX_CANDIDATES } from "../line_edit.ts";

/**
 * Models leave the `+` off an empty line. So an empty context line between added lines is made one
 * of them, unless the file has an empty line there.
 */
export function withEmptyLinesAdded(search: LineSearch, chunk: Chunk): Chunk {
  const lines = [...chunk.lines];
  const isSolid = ({ sign, text }: ChunkLine) => sign !== "+" && trim(text) !== "";
  const bounds = [-1, ...[...lines.keys()].filter((i) => isSolid(lines[i])), lines.length];
  for (let n = 1; n < bounds.length; n++) {
    // Between two old lines that are not blank lie only blank and added ones.
    const [from, to] = [bounds[n - 1] + 1, bounds[n]];
    const gap = lines.slice(from, to);
    const first = gap.findIndex(({ sign }) => sign === "+");
    const last = gap.findLastIndex(({ sign }) => sign === "+");
    const enclosed = [...gap.keys()].filter((i) => first < i && i < last && gap[i].sign === " ");
    if (enclosed.length === 0) continue;
    const written = gap.filter(({ sign }) => sign !== "+").length;
    const above = lines[from - 1]?.text ?? chunk.anchor;
    const surplus = written - blankLinesBetween(search, above, lines[to]?.text);
    for (const i of enclosed.slice(0, Math.max(0, surplus))) {
      lines[from + i] = { ...gap[i], sign: "+" };
    }
  }
  return { ...chunk, lines };
}

/** The most blank lines that the file has between two lines, or failing that beside one of them. */
function blankLinesBetween(search: LineSearch, above?: string, below?: string): number {
  const { document, loosest } = search;
  const runsFrom = (text: string | undefined, step: 1 | -1) =>
    (text === undefined ? [] : loosest.placesOf(text)).slice(0, MAX_CANDIDATES).map((line) => {
      const length = document.emptyLinesFrom(line + step, step);
      return { end: line + (length + 1) * step, length };
    });
  const downwards = runsFrom(above, 1);
  const closed = downwards.filter(({ end }) => below !== undefined && loosest.isAt(below, end));
  const runs = [closed, downwards].find(({ length }) => length > 0) ?? runsFrom(below, -1);
  return Math.max(0, ...runs.map(({ length }) => length));
}
