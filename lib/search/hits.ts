// Where patterns match in one file, in lines.
import type { Document, Span } from "../text/document.ts";
import { ascending } from "../text/lists.ts";
import type { Pattern } from "./pattern/pattern.ts";

/** A matching line, or the lines of a match that runs across them. */
export interface Hit {
  first: number;
  last: number;
  /** For a match across lines, where it lies in the text. */
  span?: Span;
}

/** The first `limit` lines, or more, that any of the patterns matches, each tried on its own. */
export async function lineHits(
  document: Document,
  patterns: readonly Pattern[],
  limit: number,
): Promise<Hit[]> {
  const each: number[][] = [];
  for (const pattern of patterns) each.push(await pattern.matchingLines(document, limit));
  const lines = ascending(each.flat());
  return lines.map((line) => ({ first: line, last: line }));
}

/** The matches in the whole text, but for those on lines that an earlier one has taken. */
export async function textHits(
  document: Document,
  patterns: readonly Pattern[],
  limit: number,
): Promise<Hit[]> {
  const each: Span[][] = [];
  for (const pattern of patterns) each.push(await pattern.matchesAcross(document, limit));
  const hits: Hit[] = [];
  for (const span of each.flat().sort((a, b) => a.start - b.start)) {
    const taken = hits.at(-1)?.last ?? -1;
    const last = document.lineAt(Math.max(span.start, span.end - 1));
    if (last <= taken || last >= document.lineCount) continue;
    hits.push({ first: Math.max(document.lineAt(span.start), taken + 1), last, span });
  }
  return hits;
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
