// Which lines of a script belong to one command.
import { describeLimit, exceeds, MAX_BLOCK_BYTES } from "../../text/limits.ts";
import type { Block } from "./command.ts";
import { badSyntax, type Token } from "./tokens.ts";

export class LineReader {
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

/** Consumes the lines that belong to a header, and returns its block if it has one. */
export function readFrame(
  tokens: Token[],
  headerEnd: number,
  lines: LineReader,
): { block: Block; body: string } | undefined {
  const opener = tokens.find((token) => token.kind === "word" && token.text.includes("<<"));
  if (!opener) {
    const reached = tokens.at(-1)?.end ?? 0;
    if (reached <= headerEnd) return undefined;
    lines.skipTo(reached);
    badSyntax(
      String.raw`a string is not closed on its line; write a line break as \n, or use <<PATCH`,
    );
  }
  const match = /^<<(PATCH|TEXT)(-?)$/.exec(opener.text);
  if (!match || opener !== tokens.at(-1) || lines.source[opener.start - 1] !== " ") {
    lines.skipTo();
    badSyntax(
      "a block opens with <<PATCH, <<PATCH-, <<TEXT or <<TEXT-, unquoted, after a space and " +
        "at the end of the line",
    );
  }
  const body = readBody(match[1], lines);
  if (exceeds(body, MAX_BLOCK_BYTES)) {
    badSyntax(`the block is over ${describeLimit(MAX_BLOCK_BYTES)}; split it among commands`);
  }
  const block = { closer: match[1], endsLastLine: !match[2] };
  return { block, body: block.endsLastLine ? body : body.replace(/\r?\n$/, "") };
}

function readBody(closer: string, lines: LineReader): string {
  const start = lines.end;
  let nearMiss: number | undefined;
  while (lines.next()) {
    if (lines.text === closer) {
      const body = lines.source.slice(start, lines.start);
      return closer === "TEXT" ? body.slice(1).replaceAll("\n|", "\n") : body;
    }
    if (lines.text.trim() === closer) nearMiss ??= lines.number;
    if (closer === "TEXT" && !lines.text.startsWith("|")) {
      const { number } = lines;
      lines.skipTo();
      if (nearMiss) break;
      badSyntax(`script line ${number} lacks its "|"; every line of a <<TEXT body starts with one`);
    }
  }
  const advice = nearMiss
    ? `remove the blanks around ${closer} in script line ${nearMiss}`
    : `end it with a line that is just ${closer}`;
  badSyntax(`the block is never closed; ${advice}`);
}
