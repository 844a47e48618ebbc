// One hunk of a unified diff. Models get its counts wrong, so its lines say where it ends.
import { trimEnd } from "../../../text/whitespace.ts";
import { type Expected, readChunkHeader, readChunkLine } from "../chunk_syntax.ts";
import type { Chunk, Instruction } from "../instruction.ts";
import { type Unwrapped, withoutCr } from "../wrapping.ts";

export interface Hunk {
  /** A CR that the diff shows at the end of a line is part of that line's text. */
  chunk: Chunk;
  /** The index of the first line after it. */
  end: number;
  /** How its lines compare with the counts in its header. */
  length: "as-counted" | "short" | "other";
  error?: { at: number; expected: Expected };
}

const HEADER = /^@@ ?-(\d+)(?:,(\d+))?(?: \+(\d+)(?:,(\d+))?)?/;
const HUNK_LINE = /^(?:[ +-]|\\ |\r?$)/;
const SIGNS = { add: "+", delete: "-", update: " -+", copy: " -+" };

export function hasNamesAt(lines: readonly string[], at: number): boolean {
  return Boolean(lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ "));
}

/** `isCrlf` says that the diff itself was saved with CRLF, so that a CR is none of the file's. */
export function readHunk(
  input: Unwrapped,
  start: number,
  file: Instruction,
  isCrlf: boolean,
): Hunk {
  const { lines } = input;
  const header = trimEnd(lines[start]);
  const chunk = chunkOf(header);
  const { end, blanks, length } = measure(input, start, file);
  const signs = SIGNS[file.kind];
  let error: Hunk["error"];
  for (let at = start + 1; at < end - blanks; at++) {
    const line = isCrlf ? withoutCr(lines[at]) : lines[at];
    if (line.startsWith("\\ ")) {
      const last = chunk.lines.at(-1)?.sign;
      if (last === "+") chunk.unterminated = true;
      if (last === "-") chunk.wasUnterminated = true;
      continue;
    }
    const signedLine = withoutCr(line) === "" ? signs[0] + line : line;
    const expected = signs.includes(signedLine[0])
      ? readChunkLine(chunk, signedLine, at + 1)
      : "diff-line";
    if (expected) error ??= { at, expected };
  }
  return { chunk, end, length, error };
}

/** Finds a hunk's end. Empty lines there count as context where they are needed, and no further. */
function measure({ lines, blanksAfter }: Unwrapped, start: number, file: Instruction) {
  const counts = HEADER.exec(lines[start]);
  /** How many lines each side still lacks. */
  let [old, fresh] = [counts?.[2], counts?.[4]].map((count) => counts ? Number(count ?? 1) : NaN);
  let [end, blanks] = [start + 1, 0];
  for (; end < lines.length && HUNK_LINE.test(lines[end]); end++) {
    const line = withoutCr(lines[end]);
    if (line === "") {
      blanks++;
      continue;
    }
    const isFull = old === fresh && old >= 0 && old <= blanks;
    const isSignature = /^-- ?$/.test(line) && (isFull || /^\d+\.\d+/.test(lines[end + 1] ?? ""));
    // `--- x` and `+++ y` can also remove `-- x` and add `++ y`.
    const completesGitHunk = file.diff!.ids && old === 1 && fresh === 1;
    const opensFile = hasNamesAt(lines, end) && lines[end + 2]?.startsWith("@@");
    if (isSignature && !isFollowedByChanges(lines, end) || opensFile && !completesGitHunk) break;
    old -= blanks + Number(line[0] === " " || line[0] === "-");
    fresh -= blanks + Number(line[0] === " " || line[0] === "+");
    blanks = 0;
  }
  const spare = blanks + (end === lines.length ? blanksAfter : 0);
  const isShort = Math.max(old, fresh) > (old === fresh ? spare : 0) || end - blanks === start + 1;
  const length = isShort ? "short" : old === fresh && old >= 0 ? "as-counted" : "other";
  return { end, blanks, length } as const;
}

/** `-- ` opens a mail's signature, but it also removes the line `- `. A signature has text below. */
function isFollowedByChanges(lines: readonly string[], at: number): boolean {
  return at + 1 === lines.length || /^(?:[ +-]|@@|\\ |diff )/.test(lines[at + 1]);
}

/** Models also write `@@ ... @@`, with no numbers at all. */
function chunkOf(header: string): Chunk {
  const stated = HEADER.exec(header);
  if (!stated) {
    const anchor = readChunkHeader(header)?.anchor;
    return anchor && /\p{L}/u.test(anchor)
      ? { lines: [], anchor }
      : { lines: [], numbered: "in-diff" };
  }
  const [, old, oldCount, fresh = old, freshCount] = stated;
  // A side without lines is numbered by the line above it.
  const startOf = (line: string, count?: string) => Math.max(0, +line - (count === "0" ? 0 : 1));
  return {
    lines: [],
    numbered: "in-diff",
    statedStart: startOf(old, oldCount),
    statedResultStart: startOf(fresh, freshCount),
  };
}
