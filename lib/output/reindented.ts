// Tells a line whose indentation alone has changed from one that was removed and written anew.
import { counterpart, diff, type Difference, hunkLines } from "../text/diff.ts";
import { indentationOf, type Span } from "../text/document.ts";
import { range } from "../text/lists.ts";
import type { Comparison } from "./comparison.ts";

/** A `-` line has its index in the old text. All others have theirs in the new. */
export interface ShownLine {
  sign: " " | "-" | "+" | ">" | "<" | "~";
  index: number;
}

/**
 * The lines of a hunk, with the differences that its `-` and `+` lines show. Indentation is set
 * aside only where that makes the hunk shorter, as it can also pair one `}` with another.
 */
export function shownLines(
  comparison: Comparison,
  group: readonly Difference[],
  span: Span,
): { lines: ShownLine[]; differences: readonly Difference[] } {
  const [plain, loose] = [group, ignoringIndentation(comparison, group)]
    .map((differences) => ({ differences, lines: linesOf(comparison, differences, span, group) }));
  return loose.lines.length < plain.lines.length ? loose : plain;
}

function ignoringIndentation(comparison: Comparison, group: readonly Difference[]): Difference[] {
  const [old, fresh] = (["before", "after"] as const).map((side) => {
    const [{ start }, { end }] = [group[0][side], group.at(-1)![side]];
    const lines = range(start, end).map((line) =>
      comparison[side].textOf(line).replace(/^[ \t]+/, "")
    );
    const place = (span: Span) => ({ start: start + span.start, end: start + span.end });
    return { lines, place };
  });
  return diff(old.lines, fresh.lines)
    .map(({ before, after }) => ({ before: old.place(before), after: fresh.place(after) }));
}

function linesOf(
  { before, after }: Comparison,
  differences: readonly Difference[],
  span: Span,
  group: readonly Difference[],
): ShownLine[] {
  let next = counterpart(group, span).start;
  return hunkLines(differences, span).map(({ sign, index }) => {
    if (sign === "-") return { sign, index };
    const shown = sign === "+" ? sign : shiftOf(before.line(index), after.line(next));
    return { sign: shown, index: next++ };
  });
}

function shiftOf(before: string, after: string): ShownLine["sign"] {
  const [old, fresh] = [before, after].map(indentationOf);
  return old === fresh ? " " : fresh.startsWith(old) ? ">" : old.startsWith(fresh) ? "<" : "~";
}
