// Doubts where a value meets the text around its target.
import { say, target } from "../../answer/parts.ts";
import { type Document, endsLine, splitLines } from "../../text/document.ts";
import { counted } from "../../text/escape.ts";
import { lazyPattern } from "../../text/lazy.ts";
import type { Edit, MutationDoubt } from "../files/edit_set.ts";
import type { Body } from "../files/pending_files.ts";
import { insertsLines, isOneLine, takesValue } from "../input/command.ts";

const MAX_REPEATED_LINES = 1000;
const MAX_JOINED_LINE = 4096;
const letterOrDigit = lazyPattern(String.raw`[\p{L}\p{N}]`, "u");

/** `add ROW "text"` looks like the insertion of a line, but puts the text at the row's start. */
export function joinedLine(edit: Edit, next: Edit | undefined): MutationDoubt | undefined {
  const { text, mutation } = edit;
  const { op, target } = mutation.command;
  if (op !== "add" || !isOneLine(target) || endsLine(text)) return undefined;
  const isContinued = next?.end === edit.start;
  if (isContinued || /[ \t]/.test(text.at(-1)!) || !letterOrDigit().test(text)) return undefined;
  return {
    kind: "line-joined",
    mutation,
    fact: "the value has no line end, and joins the start of its row",
    advice: 'for a line of its own write "before ROW VALUE". If the join is meant, write ' +
      "type ROW with the whole new line",
  };
}

/** A value that starts with the lines above its target, or ends with those below, doubles them. */
export function repeatedLines(
  [previous, edit, next]: [Edit | undefined, Edit, Edit | undefined],
  { baseline, edits, file }: Body,
  isBalanced: () => boolean,
): MutationDoubt | undefined {
  const { mutation } = edit;
  const change = takesValue(mutation.command.op) ? asWholeLines(edit, baseline) : undefined;
  if (!change) return undefined;
  const { first, past, fresh } = change;
  // What another command writes at the same place parts the value from the lines beyond.
  const sides = [
    ...previous?.text && previous.end === edit.start ? [] : ["above"],
    ...next?.text && next.start === edit.end ? [] : ["below"],
  ];
  for (let count = 1; count <= Math.min(fresh.length, MAX_REPEATED_LINES); count++) {
    for (const side of sides) {
      const [outside, inValue, inTarget] = side === "above"
        ? [first - count, 0, first]
        : [past, fresh.length - count, past - count];
      if (!baseline.hasLinesAt(outside, fresh, inValue, count)) continue;
      const lines = fresh.slice(inValue, inValue + count);
      const wasSoAlready = count <= past - first && baseline.hasLinesAt(inTarget, lines, 0, count);
      if (wasSoAlready || lines.every((line) => line.trim() === "")) continue;
      if (edits.conflictWith(baseline.spanOf({ first: outside, last: outside + count - 1 }))) {
        continue;
      }
      // A block that is put before another `}` rightly ends in a `}` of its own.
      const closesOwn = side === "below" && bracketSurplus(lines.join("")) < 0 &&
        (surplusOf(edit, baseline) === 0 || isBalanced());
      if (closesOwn) continue;
      return {
        kind: "line-repeated",
        mutation,
        lines: [outside],
        fact: `the value repeats the ${count > 1 ? counted(count, "line") : "line"} just ${side} ` +
          "its target",
        advice: say(
          "leave that text out of the value. If it is meant twice, use type, take ",
          target(file, outside, count > 1 ? outside + count - 1 : undefined),
          " into its range, and write both copies",
        ),
      };
    }
  }
}

/** The baseline lines that an edit touches, and those that it leaves in their place. */
function asWholeLines({ start, end, text, mutation }: Edit, baseline: Document) {
  if (text === "" || baseline.lineCount === 0) return undefined;
  const { op, target } = mutation.command;
  if (target?.kind === "text" && !text.includes("\n")) return undefined;
  const { length } = baseline.text;
  const isAppended = start === length && (target?.kind !== "text" || insertsLines(op));
  const first = isAppended ? baseline.lineCount : baseline.lineAt(start);
  const endLine = end === length ? baseline.lineCount : baseline.lineAt(end);
  const isWhole = end === length || baseline.start(endLine) === end && endsLine(text);
  const past = isWhole ? endLine : endLine + 1;
  const head = baseline.text.slice(baseline.start(first), start);
  const tail = baseline.text.slice(end, baseline.start(past));
  if (head.length + tail.length > MAX_JOINED_LINE) return undefined;
  return { first, past, fresh: splitLines(head + text + tail) };
}

/** How many more brackets an edit opens than the text that it replaces did. */
export function surplusOf(edit: Edit, baseline: Document): number {
  return bracketSurplus(edit.text) - bracketSurplus(baseline.slice(edit));
}

function bracketSurplus(text: string): number {
  return text.replace(/[^([{]+/g, "").length - text.replace(/[^)\]}]+/g, "").length;
}
