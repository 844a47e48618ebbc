// An anchor only says where a search starts, so the match can be another one than was meant.
import type { Document, Span } from "../../text/document.ts";
import { previewRow } from "../../text/escape.ts";
import { lastLineOfBlock } from "../../doubts/blocks.ts";
import type { TextTarget } from "../input/command.ts";
import type { Liberty } from "../fault.ts";
import { splitsWord } from "./matches.ts";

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
