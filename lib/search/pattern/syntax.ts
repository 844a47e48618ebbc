// Reads a pattern into tokens. The syntax is JavaScript's, with what people bring from ripgrep:
// `(?i)`, `(?P<name>`, `\A`, `\z`, `\pL`, `\x{41}` and `[[:alpha:]]`.
import { RequestError } from "../../fs/request_error.ts";
import { characterClass, escapedCharacter, KNOWN_ESCAPE, literalSource } from "./characters.ts";

/** The `source` is for `RegExp`. Flags are applied to the tokens that they cover. */
export type Token =
  & { source: string }
  & (
    | { kind: "character"; ignoreCase: boolean; literal?: string }
    | { kind: "backreference"; ignoreCase: boolean }
    | { kind: "repeat"; min: number; max: number }
    | { kind: "assertion" | "group" | "lookaround" | "close" | "bar" }
  );

export interface Syntax {
  tokens: Token[];
  /** The name of each capturing group, or "" if it has none. Group 0 is the whole match. */
  groups: string[];
}

/** How patterns are read. */
export interface PatternOptions {
  /** The patterns are plain text. */
  fixed?: boolean;
  /** Letter case does not count. */
  ignoreCase?: boolean;
  /** A match must not have a letter, digit or underscore next to it. */
  word?: boolean;
  /** A match can run across lines. */
  multiline?: boolean;
}

const MAX_DEPTH = 200;
export const TEXT_END = "$";
// Neither holds inside a CRLF.
export const LINE_START = String.raw`(?:^|(?<=\n)|(?<=\r)(?!\n))`;
export const LINE_END = String.raw`(?:$|(?=\r)|(?<!\r)(?=\n))`;
const ESCAPED_ASSERTIONS: Record<string, string> = { A: "^", z: TEXT_END, b: "\\b", B: "\\B" };

export function parsePattern(source: string, options: PatternOptions): Syntax {
  if (!options.fixed) return new Parser(source, options).parse();
  const tokens = Array.from(source, (character) => literal(character, !!options.ignoreCase));
  return { tokens, groups: [""] };
}

function literal(character: string, ignoreCase: boolean): Token {
  return { kind: "character", source: literalSource(character), ignoreCase, literal: character };
}

function refuse(fault: string): never {
  throw new RequestError(`the pattern ${fault}`);
}

class Parser {
  #at = 0;
  #tokens: Token[] = [];
  #groups = [""];
  /** The letters of the flags that are on here. */
  #flags: string;
  /** Those that were on around each open group. */
  #outerFlags: string[] = [];

  constructor(private readonly source: string, private readonly options: PatternOptions) {
    this.#flags = options.ignoreCase ? "im" : "m";
  }

  parse(): Syntax {
    while (this.#at < this.source.length) {
      const flags = this.#take(/\(\?(?=[ims-])([ims]*)(?:-([ims]+))?\)/y);
      if (flags) this.#setFlags(flags[1], flags[2]);
      else this.#tokens.push(this.#repeat() ?? this.#token());
    }
    if (this.#outerFlags.length > 0) refuse("has a ( that is never closed");
    return { tokens: this.#tokens.map((token) => this.#numbered(token)), groups: this.#groups };
  }

  /** A backreference can come before its group, so it gets its number last. */
  #numbered(token: Token): Token {
    if (token.kind !== "backreference") return token;
    const name = token.source;
    const group = /^\d+$/.test(name) ? Number(name) : this.#groups.indexOf(name);
    if (group < 0 || group >= this.#groups.length) {
      refuse(`refers to a group ${name} that it lacks`);
    }
    return { ...token, source: `(?:\\${group})` };
  }

  #repeat(): Token | undefined {
    const quantifier = this.#take(/(?:([*+?])|\{(\d+)(,(\d*))?\})\??/y);
    if (!quantifier) return undefined;
    const [source, sign, from, comma, to] = quantifier;
    const min = sign ? Number(sign === "+") : Number(from);
    const max = sign ? (sign === "?" ? 1 : Infinity) : comma ? Number(to || Infinity) : min;
    if (min > max) refuse(`has its numbers out of order in ${source}`);
    if (!["character", "backreference", "close"].includes(this.#tokens.at(-1)?.kind ?? "")) {
      refuse(`has nothing to repeat before ${source}`);
    }
    return { kind: "repeat", source, min, max };
  }

  #token(): Token {
    const ignoreCase = this.#flags.includes("i");
    const hasLines = this.options.multiline && this.#flags.includes("m");
    const [character] = this.#take(/[^]/uy)!;
    switch (character) {
      case "(":
        return this.#open();
      case ")":
        this.#flags = this.#outerFlags.pop() ?? refuse("has a ) that closes nothing");
        return { kind: "close", source: ")" };
      case "|":
        return { kind: "bar", source: "|" };
      case "\\":
        return this.#escape(ignoreCase);
      case "^":
        return { kind: "assertion", source: hasLines ? LINE_START : "^" };
      case "$":
        return { kind: "assertion", source: hasLines ? LINE_END : TEXT_END };
      case ".": {
        const source = this.#flags.includes("s") ? "[^]" : "[^\\r\\n]";
        return { kind: "character", source, ignoreCase };
      }
      case "[": {
        const [, members] = this.#take(/((?:\[:[a-z]+:\]|\\[^]|[^\\\]])*)\]/y) ??
          refuse("has a [ that is never closed");
        return { kind: "character", source: characterClass(members), ignoreCase };
      }
      default:
        return literal(character, ignoreCase);
    }
  }

  #escape(ignoreCase: boolean): Token {
    const assertion = this.#take(/[AzbB]/y);
    if (assertion) return { kind: "assertion", source: ESCAPED_ASSERTIONS[assertion[0]] };
    const group = this.#take(/([1-9]\d*)|k<([^>]+)>/y);
    if (group) return { kind: "backreference", source: group[1] ?? group[2], ignoreCase };
    const [known] = this.#take(KNOWN_ESCAPE) ?? [];
    if (known) return { kind: "character", source: escapedCharacter(known), ignoreCase };
    const [character] = this.#take(/[^]/uy) ?? refuse("ends in a backslash");
    return literal(character, ignoreCase);
  }

  #open(): Token {
    if (this.#outerFlags.push(this.#flags) > MAX_DEPTH) refuse(`nests over ${MAX_DEPTH} groups`);
    const look = this.#take(/\?<?[=!]/y);
    if (look) return { kind: "lookaround", source: `(${look[0]}` };
    const plain = this.#take(/\?([ims]*)(?:-([ims]+))?:/y);
    if (plain) this.#setFlags(plain[1], plain[2]);
    else this.#groups.push(this.#take(/\?P?<([\p{ID_Continue}$]+)>/uy)?.[1] ?? "");
    if (this.#take(/\?/y)) refuse("has a (? that starts no known kind of group");
    return { kind: "group", source: plain ? "(?:" : "(" };
  }

  #setFlags(on: string, off = ""): void {
    this.#flags = [...new Set(this.#flags + on)].filter((flag) => !off.includes(flag)).join("");
  }

  #take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.#at;
    const match = token.exec(this.source) ?? undefined;
    if (match) this.#at = token.lastIndex;
    return match;
  }
}
