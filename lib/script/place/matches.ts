import { withEscapesMasked } from "../../search/escapes.ts";
import { type Document, type Span, withCrlf } from "../../text/document.ts";
import { lazyPattern } from "../../text/lazy.ts";
import { cached } from "../../text/lists.ts";
import type { Needle } from "../input/command.ts";

export interface Match extends Span {
  /** For a pattern: the whole match, then each group. */
  groups?: (string | undefined)[];
  /** The name of each of those, or "" if it has none. */
  names?: readonly string[];
}

/**
 * Gives the matches within some whole lines, from left to right and without overlap. It can stop
 * after `limit` of them.
 */
export type Search = (
  document: Document,
  within: Span,
  limit?: number,
) => Iterable<Match> | Promise<Match[]>;

/** The search for each pattern of a script. */
export type Patterns = ReadonlyMap<Needle, Search>;

// A combining mark belongs to the letter before it.
const WORD = String.raw`[\p{L}\p{M}\p{N}_$]`;
const startsWord = lazyPattern(`(?=${WORD})`, "uy");
const followsWord = lazyPattern(`(?<=${WORD})`, "uy");
const notWord = lazyPattern(`(?!${WORD})`, "gu");

export function searchFor(needle: Needle, patterns: Patterns): Search {
  return patterns.get(needle) ?? ((document, within) => findLiteral(needle, document, within));
}

function* findLiteral(needle: Needle, document: Document, within: Span): Generator<Match> {
  const hasBreak = needle.text.includes("\n");
  const literal = hasBreak && document.isCrlf ? withCrlf(needle.text) : needle.text;
  const { text } = document;
  const searched = text.slice(0, within.end);
  for (let from = within.start, start; (start = searched.indexOf(literal, from)) >= 0;) {
    const end = start + literal.length;
    if (needle.form === "literal" || isWholeWord(document, { start, end })) {
      yield { start, end };
      from = end;
    } else {
      notWord().lastIndex = start;
      const wordEnd = notWord().exec(wordsOf(document))!.index;
      from = wordEnd + 1;
    }
  }
}

const masked = new WeakMap<Document, string>();

/** The text in which to look for the ends of words. */
function wordsOf(document: Document): string {
  return cached(masked, document, () => withEscapesMasked(document.text));
}

function isWholeWord(document: Document, { start, end }: Span): boolean {
  const words = wordsOf(document);
  const startsInEscape = words[start] !== document.text[start];
  return !startsInEscape && !holdsAt(followsWord(), words, start) &&
    !holdsAt(startsWord(), document.text, end);
}

/** Whether either end of a span lies in the middle of a word. */
export function splitsWordIn(document: Document, span: Span): boolean {
  const words = wordsOf(document);
  const isWithin = (at: number) =>
    holdsAt(followsWord(), words, at) && holdsAt(startsWord(), words, at);
  return words[span.start] !== document.text[span.start] || isWithin(span.start) ||
    isWithin(span.end);
}

function holdsAt(test: RegExp, text: string, offset: number): boolean {
  test.lastIndex = offset;
  return test.test(text);
}
