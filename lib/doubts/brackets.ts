import { tokensOf } from "./quoting.ts";

const PAIRS = ["()", "[]", "{}"] as const;

type Pair = typeof PAIRS[number];

/** For each kind of bracket, how many more open than close. */
export type Balance = Record<Pair, number>;

/** A kind of bracket, and how many more of it an edit opens than it closes. */
export interface Imbalance {
  pair: Pair;
  surplus: number;
}

/**
 * How an edit of a source file moves its brackets away from balance, if it does. An edit that
 * supplies a missing bracket is no slip. The path gives the language.
 */
export function findImbalance(path: string, before: string, after: string): Imbalance | undefined {
  const fresh = bracketBalance(path, after);
  if (!fresh || PAIRS.every((pair) => fresh[pair] === 0)) return undefined;
  const old = bracketBalance(path, before);
  if (!old) return undefined;
  const pair = PAIRS.find((pair) => Math.abs(fresh[pair]) > Math.abs(old[pair]));
  return pair && { pair, surplus: fresh[pair] - old[pair] };
}

/** `1 more "{" than "}"`, to follow a verb such as "leaves". */
export function describeImbalance({ pair: [open, close], surplus }: Imbalance): string {
  const [more, fewer] = surplus > 0 ? [open, close] : [close, open];
  return `${Math.abs(surplus)} more "${more}" than "${fewer}"`;
}

/** Counts the brackets outside comments and strings. Undefined unless `path` is a source file. */
export function bracketBalance(path: string, text: string): Balance | undefined {
  const tokens = tokensOf(path);
  try {
    return tokens && countBrackets(tokens, text);
  } catch (error) {
    // A string with millions of escapes overflows the stack of a pattern. Such a file is data.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function countBrackets(tokens: RegExp, text: string): Balance {
  const balance: Balance = { "()": 0, "[]": 0, "{}": 0 };
  /** For each `${` that is open, the balance of braces at which its `}` comes. */
  const holes: number[] = [];
  for (let token; (token = tokens.exec(text));) {
    const { bracket, template, branch } = token.groups!;
    const closesHole = bracket === "}" && holes.at(-1) === balance["{}"];
    if (template || closesHole) {
      if (closesHole) holes.pop();
      tokens.lastIndex = endOfTemplateText(text, tokens.lastIndex);
      if (text[tokens.lastIndex - 1] === "{") holes.push(balance["{}"]);
    } else if (branch) tokens.lastIndex = endOfConditional(text, tokens.lastIndex);
    else if (bracket) {
      const pair = PAIRS.find((pair) => pair.includes(bracket))!;
      balance[pair] += bracket === pair[0] ? 1 : -1;
    }
  }
  return balance;
}

/** The offset after the next backtick or `${`. */
function endOfTemplateText(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "`") return at + 1;
    else if (text.startsWith("${", at)) return at + 2;
  }
  return text.length;
}

/** The offset after the `#endif` that closes the `#if` around `from`. */
function endOfConditional(text: string, from: number): number {
  const directives = /^[ \t]*#[ \t]*(if|endif)/gm;
  directives.lastIndex = from;
  for (let depth = 1, found; (found = directives.exec(text));) {
    depth += found[1] === "if" ? 1 : -1;
    if (depth === 0) return directives.lastIndex;
  }
  return text.length;
}
