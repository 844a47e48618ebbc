// What follows the first word of an edit: its target, and then its value or its shift.
import type { Row, Span } from "../../text/document.ts";
import { refuse } from "../fault.ts";
import {
  type EditCommand,
  isOneLine,
  type LinesTarget,
  type Needle,
  takesValue,
  type Target,
  type TextTarget,
} from "./command.ts";
import { pointFromDressedRow } from "./hints.ts";
import { badSyntax, decodeString, endOfPattern, excerpt, type Token } from "./tokens.ts";

type Op = EditCommand["op"];

interface Operands {
  target?: Target;
  targetSource: Span;
  /** Empty if it is a block, or if the command takes none. */
  value: string;
  shift?: number;
}

const FORMS: Record<Op, { usage: string; targets: Target["kind"][] }> = {
  type: { usage: "TARGET VALUE", targets: ["row", "range", "text", "file"] },
  add: { usage: "TARGET VALUE", targets: ["row", "text", "eof"] },
  before: { usage: "ROW VALUE", targets: ["row"] },
  after: { usage: "ROW VALUE", targets: ["row"] },
  cut: { usage: "FIRST..LAST", targets: ["row", "range"] },
  copy: { usage: "FIRST..LAST", targets: ["row", "range"] },
  paste: { usage: "ROW", targets: ["row", "eof"] },
  indent: { usage: "FIRST..LAST +1", targets: ["row", "range"] },
};

export function readOperands(op: Op, tokens: readonly Token[]): Operands {
  try {
    return readAll(op, tokens);
  } catch (error) {
    // A row in quotes or behind a path is the likelier cause of whatever went wrong.
    const pointer = pointFromDressedRow(tokens);
    if (pointer) badSyntax(pointer);
    throw error;
  }
}

function readAll(op: Op, tokens: readonly Token[]): Operands {
  if (tokens.length === 0) badSyntax(`write "${op} ${FORMS[op].usage}"`);
  if (tokens.some((token, i) => token.start === tokens[i - 1]?.end)) {
    badSyntax(String.raw`put a space between operands, and write a quote inside a string as \"`);
  }
  const { start } = tokens[0];
  if (takesValue(op) && tokens.length === 1 && isValue(tokens[0])) {
    if (op !== "type") badSyntax(`the target is missing; write "${op} ${FORMS[op].usage}"`);
    return { targetSource: { start, end: start }, value: readValue(tokens) };
  }
  const { target, length } = readTarget(tokens, takesValue(op));
  requireFitting(op, target);
  const targetSource = { start, end: tokens[length - 1].end };
  const rest = tokens.slice(length);
  return takesValue(op)
    ? { target, targetSource, value: readValue(rest, target) }
    : { target, targetSource, value: "", shift: readShift(op, rest) };
}

/** Refuses a kind of target that the command does not take, and points to one that it does. */
export function requireFitting(op: Op, target: Target): void {
  const { usage, targets } = FORMS[op];
  const kind = target.kind !== "numbers" ? target.kind : isOneLine(target) ? "row" : "range";
  if (targets.includes(kind)) return;
  if (target.kind === "eof" && takesValue(op)) badSyntax('to append, write "add EOF VALUE"');
  if (kind === "range") {
    badSyntax(`${op} takes one line, not a range; write its first or last alone`);
  }
  if (target.kind === "file") badSyntax(`only type takes ALL; write "${op} ${usage}"`);
  badSyntax(`${op} works on whole lines; write "${op} ${usage}", with rows such as 12:9f3a`);
}

function isValue({ kind, text }: Token): boolean {
  return kind === "string" || text.startsWith("<<");
}

function readValue([value, extra]: readonly Token[], target?: Target): string {
  if (!value) badSyntax("the value is missing; end the line with a string or <<PATCH");
  if (!isValue(value)) {
    badSyntax(
      `${excerpt(value)} is not a value; write a string in double quotes or <<PATCH, ` +
        "and no blanks inside a range",
    );
  }
  if (extra) {
    const isCount = target?.kind === "text" && /^(\d+|all)$/.test(extra.text);
    const advice = isCount ? "it goes between the text and the value" : "remove it";
    badSyntax(`${excerpt(extra)} follows the value; ${advice}`);
  }
  return value.kind === "string" ? decodeString(value) : "";
}

function readShift(op: Op, [shift, extra]: readonly Token[]): number | undefined {
  if (op === "cut" || op === "copy") {
    if (shift) badSyntax(`${excerpt(shift)} follows the lines; put "paste ROW" on its own line`);
  } else if (shift || op === "indent") {
    if (extra || !/^[+-][1-9][0-9]*$/.test(shift?.text)) {
      badSyntax(`after its target, ${op} takes only a shift in levels, such as +1 or -2`);
    }
    return Number(shift.text);
  }
}

/** Reads the target that `tokens` start with, and says how many of them it took. */
export function readTarget(
  tokens: readonly Token[],
  valueFollows: boolean,
): { target: Target; length: number } {
  const [first, second] = tokens;
  if (first.kind === "string" || startsNeedle(first)) return readText(tokens, 0);
  if (first.text === "EOF") return { target: { kind: "eof" }, length: 1 };
  if (first.text === "ALL") return { target: { kind: "file" }, length: 1 };
  const lines = readLines(first);
  // After rows, a lone string is the value.
  const hasText = second?.kind === "string"
    ? tokens.length > (valueFollows ? 2 : 1)
    : second && startsNeedle(second);
  return hasText ? readText(tokens, 1, lines) : { target: lines, length: 1 };
}

function startsNeedle({ text }: Token): boolean {
  return text === "word" || text.startsWith("/");
}

function readText(tokens: readonly Token[], at: number, place?: LinesTarget) {
  const isWord = tokens[at].text === "word";
  if (isWord && tokens[++at]?.kind !== "string") badSyntax('a string follows word: word "name"');
  const needle: Needle = tokens[at].kind === "string"
    ? { form: isWord ? "word" : "literal", text: readLiteral(tokens[at]) }
    : readPattern(tokens[at]);
  const next = tokens[at + 1];
  const hasCount = next && !isValue(next);
  const target: TextTarget = {
    kind: "text",
    place,
    needle,
    count: hasCount ? readCount(next) : 1,
    isUncounted: !hasCount,
  };
  return { target, length: at + (hasCount ? 2 : 1) };
}

function readLiteral(token: Token): string {
  const literal = decodeString(token);
  if (literal === "") badSyntax("the literal is empty; quote the text to find, or use a row");
  if (/[\x00-\x08\x0b-\x1f]/.test(literal)) {
    badSyntax(
      String.raw`a literal's only control characters are \t and \n, which also matches CRLF; ` +
        "target such a line by its row",
    );
  }
  return literal;
}

function readPattern({ kind, text }: Token): Needle {
  if (kind !== "pattern") badSyntax("the pattern is not closed; end it with /, and any [ with ]");
  const end = endOfPattern(text, 1, text.length)!;
  const [source, flags] = [text.slice(1, end - 1), text.slice(end)];
  if (source === "") badSyntax("the pattern is empty; write it between the slashes");
  if (flags !== "" && flags !== "i") {
    badSyntax(
      String.raw`only i can follow a pattern; write a slash inside it as \/, ` +
        "and for every match write all after it",
    );
  }
  return { form: "pattern", text: source, ignoreCase: flags === "i" };
}

function readCount(token: Token): number | "all" {
  if (token.text === "all") return "all";
  if (/^[1-9][0-9]*$/.test(token.text)) return toCount(token.text);
  refuse(
    "invalid-count",
    `${excerpt(token)} is not a count; after the text write all, a number from 1, or the value`,
  );
}

function readLines(token: Token): LinesTarget {
  const [, from, to] = /^([1-9][0-9]*)(?:(?:\.\.|-)([1-9][0-9]*))?$/.exec(token.text) ?? [];
  if (from) return { kind: "numbers", first: toCount(from), last: to ? toCount(to) : undefined };
  const [start, end, ...more] = token.text.split("..");
  if (more.length > 0) badRow(token);
  const first = readRow(start, token);
  return end === undefined
    ? { kind: "row", row: first }
    : { kind: "range", first, last: readRow(end, token) };
}

function readRow(text: string, token: Token): Row {
  const match = /^([1-9][0-9]*):([0-9a-f]{4})$/.exec(text) ?? badRow(token);
  return { line: toCount(match[1]), hash: match[2] };
}

/** A larger number is as far out of reach, but would not print as digits. */
function toCount(digits: string): number {
  return Math.min(Number(digits), Number.MAX_SAFE_INTEGER);
}

function badRow(token: Token): never {
  badSyntax(
    `${excerpt(token)} is not a target; write a line as read prints it (12:9f3a, or under a ` +
      "tag 12), a range of two (12..15), or text in double quotes",
  );
}
