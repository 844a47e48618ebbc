// Values that hold something else than the text that was meant.
import type { RunOptions } from "../../change/run_options.ts";
import { type Document, type Span, splitLines } from "../../text/document.ts";
import { clip, previewRow, quote } from "../../text/escape.ts";
import { findElision, mentionsElision } from "../../doubts/elision.ts";
import { type EditCommand, isInsertion } from "../input/command.ts";
import type { Mutation } from "../files/edit_set.ts";
import { refuse } from "../fault.ts";
import type { Slip } from "../check/review.ts";

const ESCAPED_INDENT = /^(?:\\t)*\\x20/m;

/** An escape, or a stretch in quotes or between the slashes of a pattern. */
const ESCAPE_OR_QUOTED =
  /\\.|"(?:\\.|[^"\\])*"|(?<=(?:^|\W)[rbfu]{0,2})'(?:\\.|[^'\\])*'|`[^`]*`|(?<=[(=] ?|\bs)\/(?:\\.|[^/\\])+\//g;
/** Quotes that never close make the search above slow, so it stops here. */
const MAX_SCANNED = 20_000;

/** The slips that are refused whatever the flags. */
export function refuseBadValue(
  command: EditCommand,
  spans: readonly Span[],
  baseline: Document,
  { checkSyntax }: RunOptions,
): void {
  refusePastedRows(command.value, baseline);
  refuseEscapedIndent(command, spans[0], baseline);
  if (checkSyntax !== false && command.op === "type") refuseElision(command.value, spans, baseline);
}

function refusePastedRows(value: string, baseline: Document): void {
  const match = /^([1-9][0-9]*):[0-9a-f]{4}(?= )/.exec(value);
  const line = Number(match?.[1]) - 1;
  if (match && line < baseline.lineCount && baseline.row(line) === match[0]) {
    refuse(
      "edit-conflict",
      `the value starts with ${match[0]}, a row of this file as read prints it; ` +
        "remove the LINE:HASH and the space from each line",
    );
  }
}

function refuseEscapedIndent(command: EditCommand, span: Span, baseline: Document): void {
  const { value, target } = command;
  if (!ESCAPED_INDENT.test(value)) return;
  const first = baseline.lineNear(span.start);
  const old = baseline.text.slice(span.start, span.end);
  if (target?.kind === "text") {
    // Blanks that are targeted by themselves are meant to become escapes.
    const isMidLine = span.start > baseline.start(first) && !value.includes("\n");
    if (isMidLine || old.trim() === "" || isInsertion(command)) return;
  }
  const lines = splitLines(baseline.text.slice(baseline.start(first), span.end));
  const indented = lines.findIndex((line) => /^[ \t]/.test(line));
  if (indented < 0 || lines.some((line) => ESCAPED_INDENT.test(line.trimStart()))) return;
  refuse(
    "other",
    String.raw`a line of the value starts with \x20, which is how a report shows a blank; write ` +
      String.raw`real blanks. If the escape is meant, target blanks alone: type ROW " " "\\x20"`,
    { context: [previewRow(baseline, first + indented)] },
  );
}

function refuseElision(value: string, spans: readonly Span[], baseline: Document): void {
  const linesIn = ({ start, end }: Span) => splitLines(baseline.text.slice(start, end));
  const span = spans.find(({ start, end }) => baseline.lineAt(end - 1) > baseline.lineAt(start));
  const added = span ? splitLines(value) : [];
  if (!span || !added.some(mentionsElision)) return;
  const removed = linesIn(span);
  const index = findElision(baseline, removed, added);
  if (index === undefined) return;
  refuse(
    "other",
    `the comment ${quote(clip(added[index].trim(), 60))} would take the place of real text, as ` +
      `the value replaces all ${removed.length} lines; write them out, or target only those that ` +
      "change. If the comment is meant, pass --no-check-syntax",
    { context: [span.start, span.end - 1].map((at) => previewRow(baseline, baseline.lineAt(at))) },
  );
}

/** A block that lacks its closing line runs on to that of the next block. */
export function swallowedCommand(mutation: Mutation): Slip | undefined {
  const { block, value, line, index } = mutation.command;
  if (block !== "PATCH" || !value.includes(" <<PATCH")) return undefined;
  const row = splitLines(value).findIndex((line) =>
    /^(type|add|before|after) (.* )?<<PATCH-?[ \t]*$/.test(line)
  );
  if (row < 0) return undefined;
  return {
    kind: "block-swallowed",
    mutation,
    fact: `script line ${
      line + row + 1
    } opens a block, but is text in the block of command ${index}`,
    advice: "close that block first, or use <<TEXT",
  };
}

/** A value that was escaped twice has `\n` where its lines should end. */
export function escapedNewlines(mutation: Mutation, baseline: Document): Slip | undefined {
  const { command: { op, target, value }, file, spans: [{ start, end }] } = mutation;
  const replacesMany = !target || target.kind === "range" || target.kind === "file";
  if (op !== "type" || !replacesMany || !value.includes("\\n")) return undefined;
  // In TeX, \newline and \noindent are commands.
  if (splitLines(value).length > 1 || /\.(tex|sty|cls)$/.test(file.path)) return undefined;
  const hasSeveral = (line: string) => bareNewlines(line) > 1;
  if (!hasSeveral(value) || splitLines(baseline.text.slice(start, end)).some(hasSeveral)) {
    return undefined;
  }
  return {
    kind: "newline-escaped",
    mutation,
    fact: String.raw`the value is one line, with several \n written as two characters`,
    advice: "write real lines in a <<PATCH block. If one line is meant, " +
      (target ? "give it to a single row, and delete the others" : "add it once the file exists"),
  };
}

function bareNewlines(line: string): number {
  const pieces: string[] = line.slice(0, MAX_SCANNED).match(ESCAPE_OR_QUOTED) ?? [];
  return pieces.filter((piece) => piece === "\\n").length;
}
