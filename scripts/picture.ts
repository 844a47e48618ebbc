// Draws docs/view.svg from what the terminal view really prints.
import { join } from "node:path";
import { openWorkspace, renderView } from "../lib/mod.ts";
import { inTree } from "../lib/testing/tree.ts";
import { PROJECT, run } from "./run.ts";

const COLUMNS = 72;
const CELL = { width: 8.4, height: 19 };
const MARGIN = 14;
const [BACKGROUND, FOREGROUND] = ["#16181d", "#d7dae0"];
const NAMED_COLORS: Record<number, string> = { 31: "#f47067", 32: "#57c26b", 36: "#56c8d8" };

const FILES = {
  "shop.py": "def total(items):\n    prices = [i.price for i in items]\n    return sum(prices)\n",
  "main.py": 'from shop import total\n\nprint("Due:", total(cart))\n',
};
const SCRIPT = `each *.py
type word "total" all "cost"
in shop.py
type "sum(prices)" "round(sum(prices), 2)"
`;

interface Look {
  color: string;
  background?: string;
  font: string;
}

/** One of the 256 colours of xterm, from its cube or its greys. */
function paletteColor(index: number): string {
  const level = (step: number) => step === 0 ? 0 : 55 + 40 * step;
  const channels = index >= 232
    ? Array(3).fill(8 + 10 * (index - 232))
    : [36, 6, 1].map((place) => level(Math.floor((index - 16) / place) % 6));
  return `rgb(${channels})`;
}

function lookOf(parameters: string): Look {
  const look: Look = { color: FOREGROUND, font: "" };
  for (const [, layer, index, code] of parameters.matchAll(/([34])8;5;(\d+)|(\d+)/g)) {
    if (layer) look[layer === "3" ? "color" : "background"] = paletteColor(Number(index));
    else if (code === "1") look.font = ' font-weight="bold"';
    else if (code === "2") look.font = ' opacity="0.6"';
    else look.color = NAMED_COLORS[Number(code)] ?? look.color;
  }
  return look;
}

function xOf(column: number): string {
  return (MARGIN + column * CELL.width).toFixed(1);
}

/** Each word is placed by its column, so the picture lines up in any monospaced font. */
function drawLine(line: string, row: number): string[] {
  const shapes: string[] = [];
  const y = MARGIN + row * CELL.height;
  let column = 0;
  for (
    const [, parameters = "", styled, plain] of line.matchAll(
      /\x1b\[([\d;]+)m(.*?)\x1b\[0m|([^\x1b]+)/g,
    )
  ) {
    // "Erase in line" tints the row out to its edge.
    const text = (styled ?? plain).replace(
      /^(.*)\x1b\[K/,
      (_, start) => start.padEnd(COLUMNS - column),
    );
    const { color, background, font } = lookOf(parameters);
    const [x, width] = [xOf(column), (text.length * CELL.width).toFixed(1)];
    if (background) {
      shapes.push(
        `<rect x="${x}" y="${y}" width="${width}" height="${CELL.height}" fill="${background}"/>`,
      );
    }
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      const escaped = word.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
      shapes.push(
        `<text x="${xOf(column + index)}" y="${y + 14}" fill="${color}"${font}>${escaped}</text>`,
      );
    }
    column += text.length;
  }
  return shapes;
}

const view = await inTree(FILES, async (root) => {
  const { detail } = await openWorkspace({ root }).edit(SCRIPT, { keepChanges: true });
  return renderView(detail, { expanded: true, color: true, width: COLUMNS });
});
const lines = `\x1b[2m$\x1b[0m hpatch --view full rename.hp\n${view}`.trimEnd().split("\n");
const [width, height] = [COLUMNS * CELL.width, lines.length * CELL.height].map((n) =>
  Math.ceil(n + 2 * MARGIN)
);
const picture = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, 'DejaVu Sans Mono', monospace" font-size="14" shape-rendering="crispEdges">`,
  `<rect width="100%" height="100%" rx="6" fill="${BACKGROUND}"/>`,
  ...lines.flatMap(drawLine),
  "</svg>\n",
];
const path = join(PROJECT, "docs/view.svg");
Deno.writeTextFileSync(path, picture.join("\n"));
await run(Deno.execPath(), ["fmt", "--quiet", path]);
