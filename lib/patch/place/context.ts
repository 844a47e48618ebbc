import type { Document } from "../../text/document.ts";
import { trim } from "../../text/whitespace.ts";
import type { ChunkLine } from "../input/instruction.ts";
import type { LineEdit } from "./line_edit.ts";

/** What lies on one side of an edit, in the patch and in the file. Blank lines do not count. */
export interface Side {
  name: "above" | "below";
  /** The context lines, nearest first. */
  context: ChunkLine[];
  /** The file's lines, nearest first. There are a few more than context lines, if it has them. */
  lines: number[];
}

/** Enough for one line of context that a formatter has spread out. */
const SPARE_LINES = 40;

export function sidesOf(document: Document, { start, end, group }: LineEdit): [Side, Side] {
  const side = (name: Side["name"], written: ChunkLine[], from: number, step: number): Side => {
    const context = written.filter(({ text }) => trim(text) !== "");
    const wanted = context.length === 0 ? 0 : context.length + SPARE_LINES;
    const lines: number[] = [];
    for (let at = from; document.has(at) && lines.length < wanted; at += step) {
      if (trim(document.line(at)) !== "") lines.push(at);
    }
    return { name, context, lines };
  };
  return [
    side("above", group.above.toReversed(), start - 1, -1),
    side("below", group.below, end, 1),
  ];
}
