// An anchor only says where a search starts, so the match can be another one than was meant.
import { type Document, indentationOf, type Span } from "../../text/document.ts";
import { previewRow } from "../../text/escape.ts";
import type { TextTarget } from "../command.ts";
import type { Liberty } from "../fault.ts";
import { splitsWord } from "../matches.ts";

/** Comments and `#if` lines are often not indented with the code around them. */
const SAYS_NO_DEPTH = /^[ \t]*(?:$|#|\/\/)/;
const CLOSER = /^[ \t]*(?:[)\]}]|<\/|(?:end|fi|done|esac)\b)/;

export function anchorSlips(
  baseline: Document,
  anchor: number,
  target: TextTarget,
  spans: readonly Span[],
): Liberty[] {
  return [...partOfWord(baseline, target, spans), ...outsideBlock(baseline, anchor, spans)];
}

/** A row from `grep -w` vouches for a whole word, while its literal can first meet a longer one. */
function partOfWord(baseline: Document, { needle }: TextTarget, spans: readonly Span[]): Liberty[] {
  const { text } = baseline;
  if (needle.form !== "literal" || !spans.some((span) => splitsWord(text, span))) return [];
  const { start, end } = spans.at(-1)!;
  const line = baseline.lineAt(start);
  const rest = text.slice(end, baseline.contentEnd(line));
  for (let at = -1; (at = rest.indexOf(needle.text, at + 1)) >= 0;) {
    if (splitsWord(text, { start: end + at, end: end + at + needle.text.length })) continue;
    const message = "the literal matched inside a longer word, and a whole word was left alone";
    return [{
      note: { kind: "further-matches", line: line + 1, message },
      refusal: (flag) => ({
        reason: "other",
        message: `at line ${line + 1} ${message}, which ${flag} refuses; write word before the ` +
          "literal, or replace the whole row",
        context: [previewRow(baseline, line)],
      }),
    }];
  }
  return [];
}

function outsideBlock(baseline: Document, anchor: number, spans: readonly Span[]): Liberty[] {
  const lineOf = ({ start }: Span) => baseline.lineNear(start);
  const last = lastLineOfBlock(baseline, anchor, lineOf(spans.at(-1)!));
  const stray = spans.find((span) => lineOf(span) > last);
  if (!stray) return [];
  const line = lineOf(stray);
  const message = `the text matches at line ${line + 1}, past the block of its anchor, ` +
    `which ends at line ${last + 1}`;
  return [{
    note: { kind: "match-outside-block", line: line + 1, message },
    refusal: (flag) => ({
      reason: "other",
      message: `${message}, and ${flag} refuses that; if that match is meant, anchor it at ` +
        `${baseline.row(line)}, or else put the range to search before the text`,
      context: [
        `the block is ${baseline.row(anchor)}..${baseline.row(last)}, and the match is in:`,
        `  ${previewRow(baseline, line)}`,
      ],
    }),
  }];
}

/** Where the block that a line opens or is in ends, by indentation. It looks no further than `goal`. */
function lastLineOfBlock(baseline: Document, anchor: number, goal: number): number {
  if (goal === anchor) return goal;
  const depthOf = (line: number) =>
    line < baseline.lineCount ? indentationOf(baseline.line(line)).length : 0;
  const next = (line: number) => {
    while (++line < baseline.lineCount && SAYS_NO_DEPTH.test(baseline.line(line)));
    return line;
  };
  /** The brace that some styles put on a line of its own belongs to the line above. */
  const isLoneBrace = (line: number) =>
    line < baseline.lineCount && baseline.line(line).trim() === "{";
  const opens = (line: number) =>
    depthOf(next(line)) > depthOf(line) ||
    isLoneBrace(next(line)) && !/^\s*}/.test(baseline.line(line));

  const isCode = !SAYS_NO_DEPTH.test(baseline.line(anchor));
  const outer = isCode && opens(anchor)
    ? depthOf(anchor)
    : depthOf(isCode ? anchor : next(anchor)) - 1;
  let last = anchor;
  while (last < goal) {
    const line = next(last);
    if (line >= baseline.lineCount) return goal;
    const text = baseline.line(line);
    if (depthOf(line) > outer || isLoneBrace(line) && opens(last)) last = line;
    else if (!CLOSER.test(text)) return withTrailingComments(baseline, last, outer);
    // The `) {` of a long signature, or a `} else {`, carries the block on.
    else if (opens(line)) last = line;
    else return line;
  }
  return goal;
}

function withTrailingComments(baseline: Document, last: number, outer: number): number {
  for (let line = last + 1; SAYS_NO_DEPTH.test(baseline.line(line)); line++) {
    const text = baseline.line(line);
    if (text.trim() !== "" && indentationOf(text).length > outer) last = line;
  }
  return last;
}
