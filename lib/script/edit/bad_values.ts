// Values that hold something else than the text that was meant.
import { type FileText, quoted } from "../../answer/parts.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { findElision, mentionsElision } from "../../doubts/elision.ts";
import { type Document, type Span, splitLines } from "../../text/document.ts";
import { clip, quote } from "../../text/escape.ts";
import { refuse } from "../fault.ts";
import { type EditCommand, isInsertion } from "../input/command.ts";

const ESCAPED_INDENT = /^(?:\\t)*\\x20/m;

/** These can only be mistakes, so they are no doubts, and `accept` does not let them through. */
export function refuseBadValue(
  command: EditCommand,
  spans: readonly Span[],
  file: FileText,
  { checkSyntax }: RunOptions,
): void {
  refusePastedRows(command.value, file.document);
  refusePastedNumbers(command, spans[0], file.document);
  refuseEscapedIndent(command, spans[0], file);
  if (command.op === "type") refuseCutLine(command.value, spans[0], file);
  if (checkSyntax !== false && command.op === "type") refuseElision(command.value, spans, file);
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

/** `12` and a tab are a paste if 12 is a line of the target or beside it, or has that very text. */
function refusePastedNumbers({ value, target }: EditCommand, span: Span, baseline: Document): void {
  const [, digits, text] = /^([1-9][0-9]*)\t(.*)/.exec(value) ?? [];
  if (!digits || /^[0-9]+\t/m.test(baseline.text)) return;
  const line = Number(digits) - 1;
  const isNear = baseline.lineCount > 0 && Math.abs(line - baseline.lineNear(span.start)) <= 1;
  const isAsWritten = target?.kind === "numbers" && Math.abs(line + 1 - target.first) <= 1;
  if (isNear || isAsWritten || (line < baseline.lineCount && baseline.line(line) === text)) {
    refuse(
      "edit-conflict",
      `the value starts with ${digits} and a tab, as read prints a line; ` +
        "remove the number and the tab from each line",
    );
  }
}

function refuseEscapedIndent(command: EditCommand, span: Span, file: FileText): void {
  const baseline = file.document;
  const { value, target } = command;
  if (!ESCAPED_INDENT.test(value)) return;
  const first = baseline.lineNear(span.start);
  const old = baseline.slice(span);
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
    { context: [quoted(file, first + indented)] },
  );
}

/** A long line is shown in part, with `…` at each cut. Typed back so, it would lose the rest. */
function refuseCutLine(value: string, span: Span, file: FileText): void {
  const cut = /^….{150,}$|^.{150,}…$/m.exec(value)?.[0];
  const old = cut ? file.document.slice(span) : "";
  if (!cut || old.includes("…") || !splitLines(old).some(({ length }) => length > cut.length)) {
    return;
  }
  refuse(
    "other",
    "a line of the value has the … with which a long line was shown in part, and would lose the " +
      'rest; replace only a text in it, as in type LINE "old" "new"',
  );
}

function refuseElision(value: string, spans: readonly Span[], file: FileText): void {
  const baseline = file.document;
  const span = spans.find(({ start, end }) => baseline.lineAt(end - 1) > baseline.lineAt(start));
  const added = span ? splitLines(value) : [];
  if (!span || !added.some(mentionsElision)) return;
  const removed = splitLines(baseline.slice(span));
  const index = findElision(baseline, removed, added);
  if (index === undefined) return;
  refuse(
    "other",
    `the comment ${quote(clip(added[index].trim(), 60))} would take the place of real text, as ` +
      `the value replaces all ${removed.length} lines; write them out, or target only those that ` +
      "change. If the comment is meant, pass --no-check-syntax",
    { context: [span.start, span.end - 1].map((at) => quoted(file, baseline.lineAt(at))) },
  );
}
