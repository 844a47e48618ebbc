// Reads a pattern into a tree. The syntax is JavaScript's, with what people bring from ripgrep:
// `(?i)`, `(?P<name>`, `\A`, `\z`, `\pL`, `\x{41}` and `[[:alpha:]]`.
import { RequestError } from "../../fs/request_error.ts";
import { characterClass, escapedCharacter, KNOWN_ESCAPE, literalSource } from "./characters.ts";

/** The leaves are sources for `RegExp`, which alone decides what a class or a letter's case is. */
export type Node =
  | { kind: "character"; source: string; ignoreCase: boolean; isLiteral?: boolean }
  | { kind: "assertion"; source: string }
  | { kind: "sequence" | "choice"; parts: Node[] }
  | { kind: "group"; body: Node; index: number }
  | { kind: "repeat"; body: Node; min: number; max: number; isLazy: boolean }
  | { kind: "lookaround"; body: Node; isBehind: boolean; isNegated: boolean }
  | { kind: "backreference"; group: number | string; ignoreCase: boolean };

export interface Syntax {
  root: Node;
  /** The name of each capturing group, or "" if it has none. Group 0 is the whole match. */
  groups: string[];
}

export interface SyntaxOptions {
  fixed?: boolean;
  ignoreCase?: boolean;
  /** The text has many lines. Otherwise it is one line, without its terminator. */
  multiline?: boolean;
}

const MAX_DEPTH = 200;
const TEXT_START = "^";
const TEXT_END = "$";
// Neither holds inside a CRLF, nor after the last terminator, which starts no further line.
const LINE_START = String.raw`(?:^|(?<=\n)|(?<=\r)(?!\n))(?!$)`;
const LINE_END = String.raw`(?:(?=\r)|(?<!\r)(?=\n)|(?<=[^\r\n])$)`;
const ESCAPED_ASSERTIONS: Record<string, string> = {
  A: TEXT_START,
  z: TEXT_END,
  b: "\\b",
  B: "\\B",
};

export function parsePattern(source: string, options: SyntaxOptions): Syntax {
  if (!options.fixed) return new Parser(source, options).parse();
  const parts = Array.from(source, (character) => literal(character, !!options.ignoreCase));
  return { root: { kind: "sequence", parts }, groups: [""] };
}

/** The node and all that are below it. */
export function nodesOf(node: Node): Node[] {
  const children = "parts" in node ? node.parts : "body" in node ? [node.body] : [];
  return [node, ...children.flatMap(nodesOf)];
}

function literal(character: string, ignoreCase: boolean): Node {
  return { kind: "character", source: literalSource(character), ignoreCase, isLiteral: true };
}

class Parser {
  #at = 0;
  #depth = 0;
  #groups = [""];
  /** The letters of the flags that are on here. */
  #flags: string;

  constructor(private readonly source: string, private readonly options: SyntaxOptions) {
    this.#flags = options.ignoreCase ? "im" : "m";
  }

  parse(): Syntax {
    const root = this.#choice();
    if (this.#at < this.source.length) this.#refuse("has a ) that closes nothing");
    for (const node of nodesOf(root)) {
      if (node.kind !== "backreference") continue;
      const { group } = node;
      if (typeof group === "string") node.group = this.#groups.indexOf(group);
      if (node.group === -1) this.#refuse(`has no group named ${group}`);
      // Without such a group, JavaScript takes \1 for a character in octal.
      if (Number(node.group) >= this.#groups.length) {
        Object.assign(node, { kind: "character", source: `\\${group}` });
      }
    }
    return { root, groups: this.#groups };
  }

  #choice(): Node {
    const parts = [this.#sequence()];
    while (this.#take(/\|/y)) parts.push(this.#sequence());
    return parts.length === 1 ? parts[0] : { kind: "choice", parts };
  }

  #sequence(): Node {
    const parts: Node[] = [];
    while (this.#at < this.source.length && !"|)".includes(this.source[this.#at])) {
      const flags = this.#take(/\(\?(?=[ims-])([ims]*)(?:-([ims]+))?\)/y);
      if (flags) this.#setFlags(flags[1], flags[2]);
      else parts.push(this.#repeated(this.#atom()));
    }
    return { kind: "sequence", parts };
  }

  #repeated(body: Node): Node {
    const quantifier = this.#take(/(?:([*+?])|\{(\d+)(,(\d*))?\})(\??)/y);
    if (!quantifier) return body;
    const [, sign, from, comma, to, lazy] = quantifier;
    const min = sign ? Number(sign === "+") : Number(from);
    const max = sign ? (sign === "?" ? 1 : Infinity) : comma ? Number(to || Infinity) : min;
    if (min > max) this.#refuse(`has its numbers out of order in ${quantifier[0]}`);
    if (body.kind === "assertion") this.#refuse(`has nothing to repeat before ${quantifier[0]}`);
    return { kind: "repeat", body, min, max, isLazy: lazy !== "" };
  }

  #atom(): Node {
    const ignoreCase = this.#flags.includes("i");
    const hasLines = this.options.multiline && this.#flags.includes("m");
    const stray = this.#take(/[*+?]|\{\d+(,\d*)?\}/y);
    if (stray) this.#refuse(`has nothing to repeat before ${stray[0]}`);
    const [character] = this.#take(/[^]/uy)!;
    switch (character) {
      case "(":
        return this.#group();
      case "\\":
        return this.#escape(ignoreCase);
      case "^":
        return { kind: "assertion", source: hasLines ? LINE_START : TEXT_START };
      case "$":
        return { kind: "assertion", source: hasLines ? LINE_END : TEXT_END };
      case ".": {
        const source = this.#flags.includes("s") ? "[^]" : "[^\\r\\n]";
        return { kind: "character", source, ignoreCase };
      }
      case "[": {
        const [, members] = this.#take(/((?:\[:[a-z]+:\]|\\[^]|[^\\\]])*)\]/y) ??
          this.#refuse("has a [ that is never closed");
        return { kind: "character", source: characterClass(members), ignoreCase };
      }
      default:
        return literal(character, ignoreCase);
    }
  }

  #escape(ignoreCase: boolean): Node {
    const assertion = this.#take(/[AzbB]/y);
    if (assertion) return { kind: "assertion", source: ESCAPED_ASSERTIONS[assertion[0]] };
    const reference = this.#take(/([1-9]\d*)|k<([^>]+)>/y);
    if (reference) {
      return { kind: "backreference", group: reference[2] ?? Number(reference[1]), ignoreCase };
    }
    const [known] = this.#take(KNOWN_ESCAPE) ?? [];
    if (known) return { kind: "character", source: escapedCharacter(known), ignoreCase };
    const [character] = this.#take(/[^]/uy) ?? this.#refuse("ends in a backslash");
    return literal(character, ignoreCase);
  }

  #group(): Node {
    if (++this.#depth > MAX_DEPTH) this.#refuse(`nests more than ${MAX_DEPTH} groups`);
    const outerFlags = this.#flags;
    const look = this.#take(/\?(<?)([=!])/y);
    const plain = this.#take(/\?([ims]*)(?:-([ims]+))?:/y);
    if (plain) this.#setFlags(plain[1], plain[2]);
    const index = look || plain
      ? undefined
      : this.#groups.push(this.#take(/\?P?<([\p{ID_Continue}$]+)>/uy)?.[1] ?? "") - 1;
    if (this.#take(/\?/y)) this.#refuse("has a (? that starts no known kind of group");
    const body = this.#choice();
    if (!this.#take(/\)/y)) this.#refuse("has a ( that is never closed");
    this.#flags = outerFlags;
    this.#depth--;
    if (look) return { kind: "lookaround", body, isBehind: !!look[1], isNegated: look[2] === "!" };
    return index === undefined ? body : { kind: "group", body, index };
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

  #refuse(fault: string): never {
    throw new RequestError(`the pattern ${fault}`);
  }
}
