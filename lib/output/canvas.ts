import { eastAsianWidth } from "get-east-asian-width";
import { escapeControls, joinLines } from "../text/escape.ts";
import { sum } from "../text/lists.ts";
import { paint, type Piece } from "./style.ts";

const TAB_STOP = 4;
const MIN_ROOM = 8;

/** One character as it is shown. */
interface Cell extends Piece {
  width: number;
}

interface Layout {
  /** Comes before the first row. Further rows hang under its end. */
  prefix?: Piece[];
  /** The style of the whole row, out to the edge. */
  tint?: string;
}

/** Collects lines for a terminal. All text passes through here, and leaves harmless and wrapped. */
export class Canvas {
  #rows: string[] = [];

  constructor(private readonly width: number, readonly hasColor: boolean) {}

  get text(): string {
    return joinLines(this.#rows);
  }

  line(pieces: Piece[] = [], { prefix = [], tint }: Layout = {}): void {
    const lead = cellsOf(prefix);
    const indent = widthOf(lead);
    const hang = [{ text: " ".repeat(indent), width: indent }];
    const room = Math.max(MIN_ROOM, this.width - indent);
    for (const [i, row] of wrap(cellsOf(pieces), room).entries()) {
      const cells = [...i === 0 ? lead : hang, ...row];
      const fill = tint && widthOf(row) < room ? [{ text: "\x1b[K", width: 0 }] : [];
      this.#rows.push(
        this.hasColor ? paintCells([...cells, ...fill], tint) : cells.map((c) => c.text).join(""),
      );
    }
  }
}

function cellsOf(pieces: readonly Piece[]): Cell[] {
  const cells: Cell[] = [];
  let column = 0;
  for (const { text, style } of pieces) {
    for (const character of text) {
      const shown = character === "\t"
        ? " ".repeat(TAB_STOP - column % TAB_STOP)
        : visible(character);
      for (const text of shown) {
        const width = columnsOf(text);
        cells.push({ text, style, width });
        column += width;
      }
    }
  }
  return cells;
}

/** Direction overrides are escaped too, since they can make a diff show what it does not do. */
function visible(character: string): string {
  return /[\u202a-\u202e\u2066-\u2069]/.test(character)
    ? `\\u${character.charCodeAt(0).toString(16)}`
    : escapeControls(character);
}

function columnsOf(character: string): number {
  // This selector makes the symbol before it an emoji, one column wider.
  if (character < "\u0300" || character === "\ufe0f") return 1;
  return /[\p{Mn}\p{Me}\p{Cf}]/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0)!);
}

function widthOf(cells: readonly Cell[]): number {
  return sum(cells, ({ width }) => width);
}

/** Breaks at a blank that follows a word, and inside a word only if it fills a whole row. */
function wrap(cells: readonly Cell[], room: number): Cell[][] {
  const rows: Cell[][] = [];
  let [row, used] = [[] as Cell[], 0];
  for (const cell of cells) {
    row.push(cell);
    for (used += cell.width; used > room; used = widthOf(row)) {
      const blank = row.findLastIndex(({ text }) => text === " ");
      const followsWord = row.some(({ text }, i) => i < blank && text !== " ");
      rows.push(row.slice(0, followsWord ? blank : -1));
      row = row.slice(followsWord ? blank + 1 : -1);
    }
  }
  return [...rows, row];
}

function paintCells(cells: readonly Piece[], tint?: string): string {
  const runs: Piece[] = [];
  for (const { text, style } of cells) {
    const last = runs.at(-1);
    if (last && last.style === style) last.text += text;
    else runs.push({ text, style });
  }
  const tinted = (style?: string) => [tint, style].filter(Boolean).join(";");
  return runs.map(({ text, style }) => paint({ text, style: tinted(style) })).join("");
}
