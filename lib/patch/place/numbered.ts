// What the line numbers after `@@` can say about a chunk's place.
import type { Document, Span } from "../../text/document.ts";
import { type Chunk, leavesTrace, newSide, oldSide } from "../input/instruction.ts";
import { evidence } from "./line_edit.ts";
import type { Hit } from "./line_index.ts";
import type { MatchingEvidence } from "../result.ts";

export interface NumberedHit extends Hit {
  /** The line that its number names, if the chunk's new side is there already. */
  result?: number;
}

/**
 * In a patch, a numbered chunk must fit once. In a unified diff, its number can pick one of its equal
 * fits, or speak against its only one. `drift` is how far from its stated line the chunk before was
 * found.
 */
export function settleNumbered(
  document: Document,
  chunk: Chunk,
  hit: Hit,
  drift: number,
): NumberedHit | MatchingEvidence {
  const { statedStart } = chunk;
  const stated = statedStart === undefined ? [] : [...new Set([statedStart, statedStart + drift])];
  const old = oldSide(chunk);
  const spanAt = (start: number) => ({ start, end: start + old.length });
  if (hit.next === undefined) {
    if (stated.length === 0 || stated.includes(hit.start)) return hit;
    return { ...hit, result: findResult(document, chunk, stated, spanAt(hit.start))?.start };
  }
  if (chunk.numbered === "in-patch") {
    return evidence("numbered-ambiguous", [hit.start, hit.next].map(spanAt));
  }
  const fits = stated.filter((start) => start >= hit.start && document.hasLinesAt(start, old));
  return fits.length === 1 ? { start: fits[0], isLoose: false } : hit;
}

/** A diff that is sent twice finds its result at a line that it states, and a twin elsewhere. */
function findResult(
  document: Document,
  chunk: Chunk,
  stated: readonly number[],
  twin: Span,
): Span | undefined {
  if (!leavesTrace(chunk)) return undefined;
  const result = newSide(chunk);
  return stated.concat(chunk.statedResultStart ?? [])
    .map((start) => ({ start, end: start + result.length }))
    .filter(({ start, end }) => end <= twin.start || start >= twin.end)
    .find(({ start }) => document.hasLinesAt(start, result));
}
