// The signs that a hunk which fits its place was meant for another.
import { type Document, indentationOf } from "../../text/document.ts";
import { occurrences, take } from "../../text/lists.ts";
import type { Note } from "../../answer/note.ts";
import { lastLineOfBlock } from "../../doubts/blocks.ts";
import { type Chunk, newSide, oldSide } from "../input/instruction.ts";
import type { Hit } from "./line_index.ts";

export function doubtsAbout(document: Document, chunk: Chunk, hit: Hit, anchor?: Hit): Note[] {
  const notes = inexactness(hit, anchor);
  if (!anchor) return notes;
  return notes.concat(
    repetition(document, chunk, hit, anchor),
    outsideBlock(document, chunk, hit, anchor),
  );
}

function inexactness({ start, next, isLoose }: Hit, anchor?: Hit): Note[] {
  const line = start + 1;
  const notes: Note[] = [];
  const isPinned = anchor && anchor.next === undefined && start <= anchor.start + 1;
  if (next !== undefined && !isPinned) {
    const message = `a hunk that was placed here also fits at line ${next + 1}`;
    notes.push({ kind: "hunk-ambiguous", line, message });
  }
  if (isLoose) {
    const message = "a hunk matched only loosely, with other whitespace or typography";
    notes.push({ kind: "hunk-loose", line, message });
  }
  return notes;
}

/** A hunk that is sent twice passes its own result on the way from its anchor to a twin. */
function repetition(document: Document, chunk: Chunk, { start }: Hit, anchor: Hit): Note[] {
  if (!chunk.lines.some(({ sign, text }) => sign === "+" && text.trim() !== "")) return [];
  const results = occurrences(
    newSide(chunk),
    (line) => document.line(line),
    anchor.start + 1,
    start,
  );
  return take(results, 1).map((line) => ({
    kind: "hunk-repeated",
    line: start + 1,
    message: `a hunk was placed here although its result was already at line ${line + 1}`,
  }));
}

/** `@@ def a():` with lines from the body of `b`. A hunk that shows `def b():` knows where it is. */
function outsideBlock(document: Document, chunk: Chunk, { start }: Hit, anchor: Hit): Note[] {
  const depthOf = (line: number) => indentationOf(document.line(line)).length;
  const depths = oldSide(chunk).flatMap((text, i) => /\w/.test(text) ? [depthOf(start + i)] : []);
  const anchorDepth = depthOf(anchor.start);
  if (depths.length === 0 || depths.some((depth) => depth <= anchorDepth)) return [];
  const last = lastLineOfBlock(document, anchor.start, start);
  if (last >= start) return [];
  const message = `a hunk was placed past the block of its anchor, which ends at line ${last + 1}`;
  return [{ kind: "match-outside-block", line: start + 1, message }];
}
