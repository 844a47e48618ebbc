import { type Document, splitLines } from "../text/document.ts";

/** Those of a file's `lines` that have some text, and that the new content, `kept`, lacks. */
export function erasedLines(file: Document, lines: readonly number[], kept: string): number[] {
  if (lines.length === 0) return [];
  const surviving = new Set(splitLines(kept).map((line) => line.trim())).add("");
  return lines.filter((line) => !surviving.has(file.line(line).trim()));
}
