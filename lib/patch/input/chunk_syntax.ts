// The lines of a chunk, which a patch and a unified diff write alike.
import { trim, trimEnd } from "../../text/whitespace.ts";
import type { Chunk } from "./instruction.ts";
import type { FormatError } from "../result.ts";

export type Expected = FormatError["expected"];

const NUMBERED = /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/;

/** The empty chunk that an `@@` line opens. `marker` has no trailing whitespace. */
export function readChunkHeader(marker: string): Chunk | undefined {
  if (marker !== "@@" && !marker.startsWith("@@ ")) return undefined;
  if (NUMBERED.test(marker)) return { lines: [], numbered: true };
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
