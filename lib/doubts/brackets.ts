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

/** What an edit leaves open that was not: a string or comment, a bracket, or a block of shell. */
export function findUnclosed(
  path: string,
  before: string,
  after: string,
): { offset: number; description: string } | undefined {
  const [old, fresh] = [scan(path, before), scan(path, after)];
  if (!old || !fresh) return undefined;
  if (fresh.unclosed !== undefined && old.unclosed === undefined) {
    return { offset: fresh.unclosed, description: "a string or comment that is never closed" };
  }
  const isWorse = (kind: Kind) => Math.abs(surplusOf(fresh, kind)) > Math.abs(surplusOf(old, kind));
  const kind = KINDS.find(isWorse);
  if (!kind) return undefined;
  const surplus = surplusOf(fresh, kind) - surplusOf(old, kind);
  const description = kind === "block"
    ? `an "if", "do" or "case" ${surplus > 0 ? "without its end" : "too few for the ends"}`
    : describeImbalance({ pair: kind, surplus });
  return { offset: fresh.open[kind].at(-1) ?? fresh.stray[kind][0], description };
}

/** Counts the brackets outside comments and strings. Undefined unless `path` is a source file. */
export function bracketBalance(path: string, text: string): Balance | undefined {
  const found = scan(path, text);
  return found &&
    Object.fromEntries(PAIRS.map((pair) => [pair, surplusOf(found, pair)])) as Balance;
}

const KINDS = [...PAIRS, "block"] as const;

type Kind = typeof KINDS[number];

/** The offsets of what has no partner. */
interface Scan {
  open: Record<Kind, number[]>;
  stray: Record<Kind, number[]>;
  /** The first string or comment that does not end. */
  unclosed?: number;
}

function surplusOf({ open, stray }: Scan, kind: Kind): number {
  return open[kind].length - stray[kind].length;
}

function scan(path: string, text: string): Scan | undefined {
  const tokens = tokensOf(path);
  try {
    return tokens && scanTokens(tokens, text);
  } catch (error) {
    // A string with millions of escapes overflows the stack of a pattern. Such a file is data.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function scanTokens(tokens: RegExp, text: string): Scan {
  const lists = (): Scan["open"] => ({ "()": [], "[]": [], "{}": [], block: [] });
  const found: Scan = { open: lists(), stray: lists() };
  /** For each `${` that is open, the balance of braces at which its `}` comes. */
  const holes: number[] = [];
  for (let token; (token = tokens.exec(text));) {
    const { bracket, template, branch, opener, closer } = token.groups!;
    const closesHole = bracket === "}" && holes.at(-1) === surplusOf(found, "{}");
    if (template || closesHole) {
      if (closesHole) holes.pop();
      tokens.lastIndex = endOfTemplateText(text, tokens.lastIndex);
      if (text[tokens.lastIndex - 1] === "{") holes.push(surplusOf(found, "{}"));
    } else if (branch) tokens.lastIndex = endOfConditional(text, tokens.lastIndex);
    else if (bracket || opener || closer) {
      const kind = bracket ? PAIRS.find((pair) => pair.includes(bracket))! : "block";
      if (opener || bracket === kind[0]) found.open[kind].push(token.index);
      else if (found.open[kind].pop() === undefined) found.stray[kind].push(token.index);
    } else if (isUnclosed(token[0])) found.unclosed ??= token.index;
  }
  return found;
}

function isUnclosed(quoted: string): boolean {
  if (quoted.startsWith("/*")) return !quoted.endsWith("*/");
  return `"'`.includes(quoted[0]) && (quoted.length === 1 || !quoted.endsWith(quoted[0]));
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
