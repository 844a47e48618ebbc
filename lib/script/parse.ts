import { normalize } from "node:path";
import { oddityOf } from "../change/odd_paths.ts";
import { describeLimit, exceeds, MAX_BLOCK_BYTES } from "../text/limits.ts";
import { withoutBom } from "../text/utf8.ts";
import type { Command, EditCommand, Header } from "./command.ts";
import { type CommandFault, faultOf, MAX_FAULTS } from "./fault.ts";
import {
  badSyntax,
  decodeString,
  excerpt,
  readTarget,
  scanTokens,
  type Token,
} from "./operands.ts";

export interface Script {
  /** The text that the commands' source spans count in. */
  source: string;
  commands: Command[];
  faults: CommandFault[];
}

/** Parses every command, going on after a bad one wherever its end can be told. */
export function parseScript(input: string): Script {
  const source = sourceOf(input);
  const script: Script = { source, commands: [], faults: [] };
  const lines = new LineReader(source);
  for (let index = 1; script.faults.length < MAX_FAULTS && lines.next();) {
    const op = /\S+/.exec(lines.text)?.[0];
    if (op === undefined) continue;
    const header = { index: index++, line: lines.number, op };
    try {
      script.commands.push(parseCommand(header, lines));
    } catch (error) {
      script.faults.push({ command: header, ...faultOf(error) });
    }
  }
  return script;
}

/** A script whose every line ends in CRLF is read as if they were LF. */
export function sourceOf(input: string): string {
  const source = withoutBom(input);
  const isCrlf = source.includes("\r\n") && !/(?<!\r)\n/.test(source);
  return isCrlf ? source.replaceAll("\r\n", "\n") : source;
}

export function cleanPath(path: string): string {
  return normalize(path).replace(/(?<=.)\/$/, "");
}

/** Keeps what tells a slip from an odd name: a final slash, and the `./` of `./~/x`. */
function cleanDestination(written: string): string {
  const path = normalize(written);
  return written.startsWith("./") && oddityOf(path, () => true) ? `./${path}` : path;
}

class LineReader {
  number = 0;
  /** The current line without its ending, where it starts, and where the next one does. */
  text = "";
  start = 0;
  end = 0;

  constructor(readonly source: string) {}

  next(): boolean {
    if (this.end >= this.source.length) return false;
    this.start = this.end;
    this.end = this.source.indexOf("\n", this.start) + 1 || this.source.length;
    this.text = this.source.slice(this.start, this.end);
    if (this.text.endsWith("\n")) this.text = this.text.slice(0, -1);
    if (this.text.endsWith("\r")) this.text = this.text.slice(0, -1);
    this.number++;
    return true;
  }

  /** Gives up on the text before `offset`, and on the rest of that line. */
  skipTo(offset = this.source.length): void {
    while (this.end < offset && this.next());
  }
}

function parseCommand(header: Header, lines: LineReader): Command {
  const { op } = header;
  const { text } = lines;
  if (op === "type" || op === "add") return parseEdit({ ...header, op }, lines);
  if (op !== "in" && op !== "new" && op !== "mv" && op !== "rm") {
    badSyntax(
      "unknown command; a line starts with in, new, mv, rm, type or add, there are no comments, " +
        "and text of several lines goes in a <<PATCH block",
    );
  }
  requireColumnOne(text, op);
  if (op === "rm") {
    if (text !== op) badSyntax('nothing can follow rm; write "in PATH", then "rm" on its own line');
    return { ...header, op };
  }
  const path = text.slice(op.length + 1);
  if (text[op.length] !== " " || path === "") badSyntax(`a path is missing; write "${op} PATH"`);
  return { ...header, op, path: op === "in" ? cleanPath(path) : cleanDestination(path) };
}

function requireColumnOne(text: string, op: string): void {
  if (!text.startsWith(op)) badSyntax("a command starts in column 1; remove the blanks before it");
}

function parseEdit(header: Header & Pick<EditCommand, "op">, lines: LineReader): EditCommand {
  const { op } = header;
  const { source, start, text } = lines;
  const end = start + text.length;
  const tokens = scanTokens(source, start + text.indexOf(op) + op.length, end);
  // The frame comes first, so that a bad target does not turn the body into commands.
  const block = readFrame(tokens, end, lines);
  requireColumnOne(text, op);
  if (tokens.length === 0 || text[op.length] !== " ") badSyntax(`write "${op} TARGET VALUE"`);
  if (tokens.some((token, i) => token.start === tokens[i - 1]?.end)) {
    badSyntax(String.raw`put a space between operands, and write a quote inside a string as \"`);
  }

  const isValue = (token: Token) => token.isString || token.text.startsWith("<<");
  const isInitializer = tokens.length === 1 && isValue(tokens[0]);
  const { target, length } = isInitializer
    ? { target: undefined, length: 0 }
    : readTarget(tokens, true);
  if (op === "add" && (!target || target.kind === "range")) {
    badSyntax('add inserts before one place; write a row, a "literal" or EOF, then the value');
  }
  if (op === "type" && target?.kind === "eof") badSyntax('to append, write "add EOF VALUE"');
  const [value, extra] = tokens.slice(length);
  if (!value) badSyntax("the value is missing; end the line with a string or <<PATCH");
  if (!isValue(value)) {
    badSyntax(
      `${excerpt(value)} is not a value; write a string in double quotes or <<PATCH, ` +
        "and no blanks inside a range",
    );
  }
  if (extra) {
    const isCount = target?.kind === "text" && /^\d+$/.test(extra.text);
    const advice = isCount ? "a count goes between the literal and the value" : "remove it";
    badSyntax(`${excerpt(extra)} follows the value; ${advice}`);
  }
  return {
    index: header.index,
    line: header.line,
    op,
    target,
    value: block?.body ?? decodeString(value),
    block: block?.closer,
    source: { start, end: lines.end },
    targetSource: { start: tokens[0].start, end: tokens[length - 1]?.end ?? tokens[0].start },
  };
}

/** Consumes the lines that belong to a header, and returns its block if it has one. */
function readFrame(
  tokens: Token[],
  headerEnd: number,
  lines: LineReader,
): { closer: string; body: string } | undefined {
  const opener = tokens.find((token) => !token.isString && token.text.includes("<<"));
  if (!opener) {
    const reached = tokens.at(-1)?.end ?? 0;
    if (reached <= headerEnd) return undefined;
    lines.skipTo(reached);
    badSyntax(
      String.raw`a string is not closed on its line; write a line break as \n, or use <<PATCH`,
    );
  }
  const match = /^<<(PATCH|TEXT)(-?)$/.exec(opener.text);
  if (!match || opener.end !== headerEnd || lines.source[opener.start - 1] !== " ") {
    lines.skipTo();
    badSyntax(
      "a block opens with <<PATCH, <<PATCH-, <<TEXT or <<TEXT-, unquoted, after a space and " +
        "at the very end of the line",
    );
  }
  const body = readBody(match[1], lines);
  if (exceeds(body, MAX_BLOCK_BYTES)) {
    badSyntax(`the block is over ${describeLimit(MAX_BLOCK_BYTES)}; split it among commands`);
  }
  return { closer: match[1], body: match[2] ? body.replace(/\r?\n$/, "") : body };
}

function readBody(closer: string, lines: LineReader): string {
  const start = lines.end;
  while (lines.next()) {
    if (lines.text === closer) {
      const body = lines.source.slice(start, lines.start);
      return closer === "TEXT" ? body.slice(1).replaceAll("\n|", "\n") : body;
    }
    if (closer === "TEXT" && !lines.text.startsWith("|")) {
      const { number } = lines;
      lines.skipTo();
      badSyntax(`script line ${number} lacks its "|"; every line of a <<TEXT body starts with one`);
    }
  }
  badSyntax(`the block is never closed; end it with a line that is just ${closer}`);
}
