// What the parsers share: format errors, and the lines of a chunk.
import { clip } from "../../text/escape.ts";
import { trim, trimEnd } from "../../text/whitespace.ts";
import type { FormatError } from "../result.ts";
import type { Chunk, Instruction, Patch } from "./instruction.ts";
import { withoutCr } from "./wrapping.ts";

export type Expected = FormatError["expected"];

/** Records a format error at the line with this index. Only the first one counts. */
export type Reject = (index: number, expected: Expected, owner?: Instruction) => void;

export function rejecter(patch: Patch, lines: readonly string[]): Reject {
  return (index, expected, owner) => {
    const at = Math.min(index, lines.length - 1);
    const text = clip(withoutCr(lines[at]), 64);
    patch.error ??= { fault: { kind: "format", line: at + 1, text, expected }, owner };
  };
}

const NUMBERED = /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/;

/** The empty chunk that an `@@` line opens. `marker` has no trailing whitespace. */
export function readChunkHeader(marker: string): Chunk | undefined {
  if (marker !== "@@" && !marker.startsWith("@@ ")) return undefined;
  if (NUMBERED.test(marker)) return { lines: [], numbered: "in-patch" };
  const anchor = trimEnd(marker.slice(3).replace(/@@$/, ""));
  return trim(anchor) === "" ? { lines: [] } : { lines: [], anchor };
}

/** Adds a line to a chunk, or says what was expected in its place. */
export function readChunkLine(chunk: Chunk, line: string, number: number): Expected | undefined {
  const sign = line[0] ?? " ";
  if (sign !== " " && sign !== "-" && sign !== "+") return "chunk-line";
  if (chunk.unterminated && sign === "+") return "no-more-lines";
  chunk.lines.push({ sign, text: line.slice(1), number });
}
