import type { Span } from "../text/document.ts";
import { clip, quote } from "../text/escape.ts";
import type { Row, Target } from "./command.ts";
import { refuse } from "./fault.ts";

/** A word, or a string with its quotes. Its span counts in the text that was scanned. */
export interface Token extends Span {
  text: string;
  isString: boolean;
}

/** Splits `source` from `start` to `end` into tokens. A string left open runs past `end`. */
export function scanTokens(source: string, start: number, end: number): Token[] {
  const tokens: Token[] = [];
  for (let at = start; at < end;) {
    if (source[at] === " " || source[at] === "\t") {
      at++;
      continue;
    }
    const from = at;
    const isString = source[at++] === '"';
    if (isString) {
      while (at < source.length && source[at] !== '"') at += source[at] === "\\" ? 2 : 1;
      at++;
    } else while (at < end && !' \t"'.includes(source[at])) at++;
    tokens.push({ start: from, end: at, text: source.slice(from, at), isString });
  }
  return tokens;
}

export function badSyntax(message: string): never {
  refuse("script-syntax", message);
}

export function excerpt(token: Pick<Token, "text">): string {
  return quote(clip(token.text, 40));
}

export function decodeString({ text }: Token): string {
  let value: string;
  try {
    value = JSON.parse(text.replaceAll("\t", "\\t"));
  } catch {
    badSyntax(
      String.raw`a string must be JSON: its only escapes are \" \\ \/ \b \f \n \r \t and \uXXXX; ` +
        "write a backslash twice, or use a <<PATCH block, which needs no escapes",
    );
  }
  if (!value.isWellFormed()) badSyntax("a string has half a surrogate pair; write both halves");
  return value;
}

/** Reads the target that `tokens` start with, and says how many of them it took. */
export function readTarget(
  tokens: readonly Token[],
  valueFollows: boolean,
): { target: Target; length: number } {
  const [first, second] = tokens;
  if (first.isString) return readText(tokens, 0);
  if (first.text === "EOF") return { target: { kind: "eof" }, length: 1 };
  const [start, end, ...more] = first.text.split("..");
  if (more.length > 0) badRow(first);
  const row = readRow(start, first);
  if (end !== undefined) {
    return { target: { kind: "range", first: row, last: readRow(end, first) }, length: 1 };
  }
  // After a row, a lone string is the value.
  const hasLiteral = second?.isString && tokens.length > (valueFollows ? 2 : 1);
  return hasLiteral ? readText(tokens, 1, row) : { target: { kind: "row", row }, length: 1 };
}

function readText(tokens: readonly Token[], at: number, anchor?: Row) {
  const literal = decodeString(tokens[at]);
  if (literal === "") badSyntax("the literal is empty; quote the text to find, or use a row");
  if (/[\x00-\x08\x0b-\x1f]/.test(literal)) {
    badSyntax(
      String.raw`a literal's only control characters are \t and \n, which also matches CRLF; ` +
        "target such a line by its row",
    );
  }
  const next = tokens[at + 1];
  const hasCount = next && !next.isString && !next.text.startsWith("<<");
  if (hasCount && !/^[1-9][0-9]*$/.test(next.text)) {
    refuse(
      "invalid-count",
      `${excerpt(next)} is not a count; after the literal write a number from 1, or the value`,
    );
  }
  const target: Target = {
    kind: "text",
    anchor,
    literal,
    count: hasCount ? toCount(next.text) : 1,
  };
  return { target, length: at + (hasCount ? 2 : 1) };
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
    `${excerpt(token)} is not a target; write LINE:HASH as hpatch read prints it (12:9f3a), ` +
      "a range (12:9f3a..15:07be), or text in double quotes",
  );
}
