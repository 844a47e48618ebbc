// Commands that are valid as they stand, but have the marks of a common mistake.
import { type Document, type Span, splitLines } from "../text/document.ts";
import type { EditCommand } from "./command.ts";
import type { Liberty } from "./fault.ts";

const WORD = "[\\p{L}\\p{M}\\p{N}_]";
const JOINT = new RegExp(`(?<=${WORD})${WORD}`, "uy");

export function slipsIn(command: EditCommand, spans: Span[], baseline: Document): Liberty[] {
  return [
    ...swallowedCommand(command, spans[0], baseline),
    ...partOfWord(command, spans, baseline),
  ];
}

/** A block that lacks its closing line runs on to that of the next block. */
function swallowedCommand(command: EditCommand, span: Span, baseline: Document): Liberty[] {
  if (command.block !== "PATCH" || !command.value.includes(" <<PATCH")) return [];
  const row = splitLines(command.value).findIndex((line) =>
    /^(type|add) (.* )?<<PATCH-?$/.test(line)
  );
  if (row < 0) return [];
  const message = `script line ${command.line + row + 1} opens a block, ` +
    `but is text in the block of command ${command.index}`;
  return [{
    note: { kind: "block-swallowed", line: baseline.lineNear(span.start) + 1, message },
    refusal: (flag) => ({
      reason: "other",
      message: `${message}, which ${flag} refuses; close that block first, or use <<TEXT`,
    }),
  }];
}

/** A row from `grep -w` vouches for a whole word, while its literal can first meet a longer one. */
function partOfWord({ target }: EditCommand, spans: Span[], baseline: Document): Liberty[] {
  if (target?.kind !== "text" || !target.anchor) return [];
  const { text } = baseline;
  const isJoint = (offset: number) => (JOINT.lastIndex = offset, JOINT.test(text));
  const isPart = ({ start, end }: Span) => isJoint(start) || isJoint(end);
  if (!spans.some(isPart)) return [];

  const { start, end } = spans.at(-1)!;
  const line = baseline.lineAt(start);
  const rest = text.slice(end, baseline.contentEnd(line));
  const { literal } = target;
  for (let at = -1; (at = rest.indexOf(literal, at + 1)) >= 0;) {
    if (isPart({ start: end + at, end: end + at + literal.length })) continue;
    const message = "the literal matched inside a longer word, and a whole word was left alone";
    return [{
      note: { kind: "further-matches", line: line + 1, message },
      refusal: (flag) => ({
        reason: "other",
        message: `at line ${line + 1} ${message}, which ${flag} refuses; replace the whole row`,
      }),
    }];
  }
  return [];
}
