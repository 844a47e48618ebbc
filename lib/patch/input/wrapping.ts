import { indentationOf } from "../../text/document.ts";
import { BOM } from "../../text/utf8.ts";
import { trim } from "../../text/whitespace.ts";

export interface Unwrapped {
  /** At least one. A line keeps the CR of its CRLF. Errors count from the first of them. */
  lines: string[];
  /** How many blank lines followed them. At the end of a diff, those can be context. */
  blanksAfter: number;
}

/**
 * The input without what is around it: blank lines, a byte order mark, one heredoc or fence, and a
 * margin that all lines share.
 */
export function unwrap(input: string): Unwrapped {
  const all = input.split("\n");
  if (all.at(-1) === "") all.pop();
  const first = all.findIndex(trim);
  if (first >= 0 && trim(all[first]).startsWith(BOM)) all[first] = all[first].replace(BOM, "");
  const outer = withoutOuterBlanks(all);
  const { lines, blanksAfter } = isWrapped(outer.lines)
    ? withoutOuterBlanks(outer.lines.slice(1, -1))
    : outer;
  return { lines: withoutMargin(lines), blanksAfter };
}

export function withoutCr(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

function withoutOuterBlanks(lines: string[]): Unwrapped {
  const [start, end] = [lines.findIndex(trim), lines.findLastIndex(trim) + 1];
  return { lines: start < 0 ? [""] : lines.slice(start, end), blanksAfter: lines.length - end };
}

function isWrapped(lines: string[]): boolean {
  if (lines.length < 3) return false;
  const [first, last] = [trim(lines[0]), trim(lines.at(-1)!)];
  const word = /^(?:apply_patch\s*)?<<-?\s*(['"]?)([^\s'"]+)\1$/.exec(first)?.[2];
  const fence = /^(`{3,}|~{3,})/.exec(first)?.[1];
  return fence ? last.startsWith(fence) && /^(`+|~+)$/.test(last) : last === word;
}

function withoutMargin(lines: string[]): string[] {
  const margin = indentationOf(lines[0]);
  const isShared = margin !== "" && lines.every((line) => line.startsWith(margin) || !trim(line));
  return isShared ? lines.map((line) => line.slice(margin.length)) : lines;
}
