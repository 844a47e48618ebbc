// The indentation and the empty lines that an edit of a symbol takes care of.
import type { FileText } from "../../answer/parts.ts";
import { multiLineStrings } from "../../languages/lookup.ts";
import type { Entry } from "../../languages/outline/entry.ts";
import { headOf } from "../../languages/outline/head.ts";
import { defaultGap } from "../../languages/outline/symbols.ts";
import { Document, indentationOf, type Span } from "../../text/document.ts";
import { isInside } from "../../text/lists.ts";
import type { FoundSymbol } from "../place/symbols.ts";
import { unlessUnparsed } from "../fault.ts";

const CLOSER = /^\s*(?:[)\]}]|end\b|<\/)/;

export function indentationOfSymbol({ document }: FileText, entry: Entry): string {
  return indentationOf(document.line(entry.declarationStart));
}

/**
 * A value that starts in column 1 is shifted to the symbol. Any other is meant as it stands, and so
 * is one in which only a comment starts there.
 */
export function shiftedValue(file: FileText, entry: Entry, value: string): Promise<string> {
  const head = value.slice(0, headOf(file.path, value).end);
  const isIndented = /^[\r\n]*[ \t]|\n[ \t]+$/.test(head);
  return reindented(file.path, value, "", isIndented ? "" : indentationOfSymbol(file, entry));
}

/** Puts `to` in place of `from` at the start of each line, but for empty ones and those of a string's value. */
export async function reindented(
  path: string,
  text: string,
  from: string,
  to: string,
): Promise<string> {
  if (from === to) return text;
  const lines = new Document(text);
  const all = await unlessUnparsed(multiLineStrings(path, text), "its strings are unknown");
  const strings = all.filter(({ isDocstring }) => !isDocstring);
  return lines.wholeLines().map((line, i) => {
    const stays = lines.isBlank(i) || isInside(strings, lines.start(i)) || !line.startsWith(from);
    return stays ? line : to + line.slice(from.length);
  }).join("");
}

/** Whole lines, with the empty ones that part them from the symbol that they go above or below. */
export function withGap(
  file: FileText,
  symbol: FoundSymbol,
  text: string,
  isBelow: boolean,
): string {
  const lines = new Document(text).wholeLines();
  const isSolid = (line: string) => line.trim() !== "";
  const solid = lines.slice(lines.findIndex(isSolid), lines.findLastIndex(isSolid) + 1).join("");
  if (solid === "") return text;
  const gap = file.document.endingAt(symbol.entry.last).repeat(gapAround(file, symbol, isBelow));
  return isBelow ? gap + solid : solid + gap;
}

/** As many empty lines as part the symbol from a neighbour, of which that on the same side comes first. */
function gapAround(
  { path, document }: FileText,
  { entry, outline }: FoundSymbol,
  isBelow: boolean,
): number {
  const above = document.emptyLinesFrom(entry.first - 1, -1);
  const below = document.emptyLinesFrom(entry.last + 1, 1);
  const siblings = outline.filter(({ parent }) => parent === entry.parent);
  const gaps = [
    siblings.some(({ last }) => last === entry.first - above - 1) ? above : undefined,
    siblings.some(({ first }) => first === entry.last + below + 1) ? below : undefined,
  ];
  return gaps[Number(isBelow)] ?? gaps[Number(!isBelow)] ?? defaultGap(path, entry);
}

/**
 * A symbol's lines, with the empty ones that part them from the text `above` and `below`. It gets none
 * at the start or the end of a block, and none if it had none between itself and its neighbours.
 */
export function partedFrom(
  [above, below]: [above: Document, below: Document],
  text: string,
  source: FileText,
  symbol: FoundSymbol,
): string {
  const depth = indentationOf(text).length;
  const wanted = gapAround(source, symbol, true) && defaultGap(source.path, { depth });
  const gapTo = (side: Document, edge: number, step: 1 | -1) => {
    const present = side.emptyLinesFrom(edge, step);
    const isAtEdge = present === side.lineCount ||
      side.depthOf(edge + present * step) < depth;
    return new Document(text).endingAt(0).repeat(isAtEdge ? 0 : Math.max(0, wanted - present));
  };
  return gapTo(above, above.lineCount - 1, -1) + text + gapTo(below, 0, 1);
}

/**
 * The empty lines that go with removed symbols, each stretch with the index of one of those. Symbols
 * that are neighbours count as one. The wider gap stays, unless it would start or end a block.
 */
export function gapsToClose(
  document: Document,
  removed: readonly Entry[],
): { index: number; lines: Span }[] {
  const gaps: { index: number; lines: Span }[] = [];
  const order = [...removed.keys()].sort((a, b) => removed[a].first - removed[b].first);
  let top: Entry | undefined;
  for (const [i, index] of order.entries()) {
    const { last } = removed[index];
    top ??= removed[index];
    const below = { start: last + 1, end: last + 1 + document.emptyLinesFrom(last + 1, 1) };
    if (removed[order[i + 1]]?.first === below.end) {
      gaps.push({ index, lines: below });
      continue;
    }
    const { first, declarationStart } = top;
    const above = { start: first - document.emptyLinesFrom(first - 1, -1), end: first };
    const depth = document.depthOf(declarationStart);
    for (const lines of sidesToClose(document, above, below, depth)) gaps.push({ index, lines });
    top = undefined;
  }
  return gaps.filter(({ lines }) => lines.start < lines.end);
}

function sidesToClose(document: Document, above: Span, below: Span, depth: number): Span[] {
  const isOutside = (line: number) => !document.has(line) || document.depthOf(line) < depth;
  const [isFirst, isLast] = [isOutside(above.start - 1), isOutside(below.end)];
  // Where no bracket closes the block, the gap below it belongs to what follows.
  const isClosed = below.end >= document.lineCount || CLOSER.test(document.line(below.end));
  if (isFirst && isLast && isClosed) return [above, below];
  if (isFirst !== isLast) return [isLast ? above : below];
  return [above.end - above.start < below.end - below.start ? above : below];
}
