import { indentationOf } from "../../text/document.ts";
import { BOM } from "../../text/utf8.ts";
import { trim } from "../../text/whitespace.ts";

/**
 * The lines of a patch without what is around it: blank lines, a byte order mark, one heredoc or
 * fence, and a margin that all lines share. A line keeps the CR of its CRLF.
 */
export function unwrappedLines(input: string): string[] {
  const lines = withoutOuterBlanks(input.split("\n"));
  lines[0] = trim(lines[0]).startsWith(BOM) ? lines[0].replace(BOM, "") : lines[0];
  return withoutMargin(withoutWrapper(withoutOuterBlanks(lines)));
}

export function withoutCr(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

function withoutOuterBlanks(lines: string[]): string[] {
  const first = lines.findIndex(trim);
  return first < 0 ? [""] : lines.slice(first, lines.findLastIndex(trim) + 1);
}

function withoutWrapper(lines: string[]): string[] {
  if (lines.length < 3) return lines;
  const [first, last] = [trim(lines[0]), trim(lines.at(-1)!)];
  const word = /^(?:apply_patch\s*)?<<-?\s*(['"]?)([^\s'"]+)\1$/.exec(first)?.[2];
  const fence = /^(`{3,}|~{3,})/.exec(first)?.[1];
  const isClosed = fence ? last.startsWith(fence) && /^(`+|~+)$/.test(last) : last === word;
  return isClosed ? withoutOuterBlanks(lines.slice(1, -1)) : lines;
}

function withoutMargin(lines: string[]): string[] {
  const margin = indentationOf(lines[0]);
  const isShared = margin !== "" && lines.every((line) => line.startsWith(margin) || !trim(line));
  return isShared ? lines.map((line) => line.slice(margin.length)) : lines;
}
