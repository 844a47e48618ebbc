// An anchor only says where a search starts, so the match can be another one than was meant.
import { type FileText, quoted, say, target } from "../../answer/parts.ts";
import { lastLineOfBlock } from "../../doubts/blocks.ts";
import type { Span } from "../../text/document.ts";
import type { CommandDoubt } from "../fault.ts";
import type { TextTarget } from "../input/command.ts";
import { splitsWord } from "./matches.ts";

export function anchorDoubts(
  file: FileText,
  anchor: number,
  sought: TextTarget,
  spans: readonly Span[],
): CommandDoubt[] {
  return [...partOfWord(file, sought, spans), ...outsideBlock(file, anchor, spans)];
}

/** A row from `grep -w` vouches for a whole word, while its literal can first meet a longer one. */
function partOfWord(
  file: FileText,
  { needle }: TextTarget,
  spans: readonly Span[],
): CommandDoubt[] {
  const baseline = file.document;
  const { text } = baseline;
  if (needle.form !== "literal" || !spans.some((span) => splitsWord(text, span))) return [];
  const { start, end } = spans.at(-1)!;
  const line = baseline.lineAt(start);
  const rest = text.slice(end, baseline.contentEnd(line));
  for (let at = -1; (at = rest.indexOf(needle.text, at + 1)) >= 0;) {
    if (splitsWord(text, { start: end + at, end: end + at + needle.text.length })) continue;
    return [{
      kind: "further-matches",
      line: line + 1,
      fact: `at line ${
        line + 1
      } the literal matches inside a longer word, and a whole word follows`,
      advice: "write word before the literal, or replace the whole line",
      context: [quoted(file, line)],
    }];
  }
  return [];
}

function outsideBlock(file: FileText, anchor: number, spans: readonly Span[]): CommandDoubt[] {
  const baseline = file.document;
  const lineOf = ({ start }: Span) => baseline.lineNear(start);
  const last = lastLineOfBlock(baseline, anchor, lineOf(spans.at(-1)!));
  const stray = spans.find((span) => lineOf(span) > last);
  if (!stray) return [];
  const line = lineOf(stray);
  return [{
    kind: "match-outside-block",
    line: line + 1,
    fact: `the text matches at line ${line + 1}, past the block of its anchor, which ends at ` +
      `line ${last + 1}`,
    advice: say("if that match is meant, anchor it at ", target(file, line)),
    context: [
      say("the block is ", target(file, anchor, last), ", and the match is in:"),
      say("  ", quoted(file, line)),
    ],
  }];
}
