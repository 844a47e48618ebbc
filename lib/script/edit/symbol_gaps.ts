// The empty lines that an edit of a symbol takes care of.
import type { FileText } from "../../answer/parts.ts";
import { isKeyed } from "../../languages/keys/formats.ts";
import { languageNameOf } from "../../languages/languages.ts";
import type { Entry } from "../../languages/outline/entry.ts";
import { headOf } from "../../languages/outline/head.ts";
import { defaultGap } from "../../languages/outline/symbols.ts";
import { Document, indentationOf, type Span } from "../../text/document.ts";
import { Spliced } from "../../text/splice.ts";
import type { Edit } from "../files/edit_set.ts";
import type { Body } from "../files/pending_files.ts";
import { isInsertion } from "../input/command.ts";
import type { FoundSymbol } from "../place/symbols.ts";

const CLOSER = /^\s*(?:[)\]}]|end\b|<\/)/;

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
  return gaps[Number(isBelow)] ?? gaps[Number(!isBelow)] ?? defaultGap(path, entry.depth === 0);
}

/** Whether lines are only comments and decorators, which belong to the declaration below them. */
export function isOnlyHead(path: string, text: string): boolean {
  return text.trim() !== "" && headOf(path, text).end === text.length;
}

/**
 * Whether a symbol needs empty lines around it at a new place. One that touched its neighbours, as
 * fields do, needs none, unless it is code that goes to the end of a file.
 */
export function needsGaps(source: FileText, symbol: FoundSymbol, isAtEnd: boolean): boolean {
  const { path, document } = source;
  if (!isKeyed(languageNameOf(path))) return isAtEnd || gapAround(source, symbol, true) > 0;
  const { first, last } = symbol.entry;
  return [first - 1, last + 1].every((line) => !document.has(line) || document.isBlank(line));
}

/** Parts the symbols that `pastes` write from the neighbours that all the edits leave them. */
export function openGaps(
  { baseline, edits, file: { path } }: Body,
  pastes: ReadonlySet<Edit>,
): void {
  const { text, splices, extents } = new Spliced(baseline.text, edits.toArray());
  const final = { path, document: new Document(text) };
  let partedUpTo = 0;
  for (const [i, edit] of splices.entries()) {
    if (!pastes.has(edit)) continue;
    const { start, end } = extents[i];
    const above = extents[i - 1]?.end === start ? splices[i - 1] : undefined;
    // A new file's first comment is about the file.
    const hasHead = above && isInsertion(above.mutation.command) && isOnlyHead(path, above.text);
    const gap = (offset: number, step: 1 | -1) =>
      new Document(edit.text).endingAt(0).repeat(
        missingGap(final, indentationOf(edit.text), final.document.lineAt(offset), step),
      );
    const isParted = text.slice(partedUpTo, start).trim() === "";
    edit.text = (hasHead || isParted ? "" : gap(start - 1, -1)) + edit.text + gap(end, 1);
    partedUpTo = end;
  }
}

/**
 * How many empty lines are missing above or below a symbol with this indentation. `next` is the line
 * beside it. None are missing at the start or the end of a block.
 */
function missingGap(
  { path, document }: Pick<FileText, "path" | "document">,
  indentation: string,
  next: number,
  step: 1 | -1,
): number {
  const present = document.emptyLinesFrom(next, step);
  const neighbour = next + present * step;
  if (!document.has(neighbour)) return 0;
  const isOutside = document.depthOf(neighbour) < indentation.length;
  if (isOutside && (step < 0 || CLOSER.test(document.line(neighbour)))) return 0;
  const isTopLevel = indentation === "" || (step > 0 && document.depthOf(neighbour) === 0);
  return Math.max(0, defaultGap(path, isTopLevel) - present);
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
