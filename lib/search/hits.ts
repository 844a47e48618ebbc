// Where patterns match in one file, in lines.
import type { Document, Span } from "../text/document.ts";
import type { Pattern } from "./pattern/pattern.ts";

/** A matching line, or the lines of a match that runs across them. */
export interface Hit {
  first: number;
  last: number;
  /** For a match across lines, where it lies in the text. */
  span?: Span;
}

/** The lines that any of the patterns matches, each tried on its own. */
export function* lineHits(document: Document, patterns: readonly Pattern[]): Generator<Hit> {
  const { text } = document;
  const candidates = patterns.map(() => -1);
  for (let line = 0, from = 0; from < text.length; line++) {
    let nearest = Infinity;
    for (let i = 0; i < patterns.length; i++) {
      if (candidates[i] < from) {
        const candidate = patterns[i].nextCandidate(text, from);
        candidates[i] = candidate < 0 ? Infinity : candidate;
      }
      nearest = Math.min(nearest, candidates[i]);
    }
    if (nearest === Infinity) return;
    if (nearest > from) line = document.lineAt(nearest);
    const content = document.line(line);
    from = document.start(line + 1);
    if (patterns.some((pattern, i) => candidates[i] < from && pattern.test(content))) {
      yield { first: line, last: line };
    }
  }
}

/** The matches in the whole text, but for those on lines that an earlier one has taken. */
export function* textHits(document: Document, patterns: readonly Pattern[]): Generator<Hit> {
  const { text } = document;
  const spans = patterns.length === 1
    ? patterns[0].matches(text)
    : patterns.flatMap((pattern) => [...pattern.matches(text)]).sort((a, b) => a.start - b.start);
  let taken = -1;
  for (const span of spans) {
    const last = document.lineAt(Math.max(span.start, span.end - 1));
    if (last <= taken || last >= document.lineCount) continue;
    yield { first: Math.max(document.lineAt(span.start), taken + 1), last, span };
    taken = last;
  }
}

/** The lines that are in none of the hits. */
export function* inverted(hits: Iterable<Hit>, document: Document): Generator<Hit> {
  let line = 0;
  for (const { first, last } of hits) {
    for (; line < first; line++) yield { first: line, last: line };
    line = last + 1;
  }
  for (; line < document.lineCount; line++) yield { first: line, last: line };
}

/** Each line of the hits and of their context, once. A line of context has no `hit`. */
export function* withContext(
  hits: Iterable<Hit>,
  document: Document,
  before: number,
  after: number,
): Generator<{ line: number; hit?: Hit }> {
  let line = 0;
  let contextEnd = 0;
  for (const hit of hits) {
    for (; line < Math.min(contextEnd, hit.first); line++) yield { line };
    for (line = Math.max(line, hit.first - before); line < hit.first; line++) yield { line };
    for (; line <= hit.last; line++) yield { line, hit };
    contextEnd = Math.min(line + after, document.lineCount);
  }
  for (; line < contextEnd; line++) yield { line };
}
