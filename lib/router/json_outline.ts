// One pass over the bytes of a JSON object, for a reader that needs little of a large one.
import type { Span } from "../text/document.ts";
import { concat, encode } from "../text/utf8.ts";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = encode('"\\[]{}');
const LONG_STRING_BYTES = 256;

/** A list or an object, and the lists and objects directly in it. */
export interface Container extends Span {
  children: Span[];
}

export interface Outline {
  /** The JSON with each long string emptied. */
  skeleton: unknown;
  /** Where those of its members lie that are lists or objects. */
  members: Map<string, Container>;
}

/** Throws a `SyntaxError` if what lies outside the long strings is not JSON. */
export function outlineOf(bytes: Uint8Array): Outline {
  const members = new Map<string, Container>();
  const kept: Uint8Array[] = [];
  let [depth, keptFrom, stringStart, stringEnd, childStart] = [0, 0, 0, 0, 0];
  let member: Container = { start: 0, end: 0, children: [] };
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      stringStart = at;
      stringEnd = at = closingQuoteOf(bytes, at);
      if (stringEnd - stringStart < LONG_STRING_BYTES) continue;
      kept.push(bytes.subarray(keptFrom, stringStart + 1));
      keptFrom = stringEnd;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth === 3) childStart = at;
      if (depth !== 2) continue;
      // The last string before a member's value is its key.
      member = { start: at, end: at, children: [] };
      members.set(JSON.parse(textOf(bytes, { start: stringStart, end: stringEnd + 1 })), member);
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      if (depth === 3) member.children.push({ start: childStart, end: at + 1 });
      if (depth-- === 2) member.end = at + 1;
    }
  }
  return { skeleton: JSON.parse(textOf(concat([...kept, bytes.subarray(keptFrom)]))), members };
}

const decoder = new TextDecoder();

export function textOf(bytes: Uint8Array, span?: Span): string {
  return decoder.decode(bytes.subarray(span?.start, span?.end));
}

/** A quote is escaped if an odd number of backslashes stands before it. */
function closingQuoteOf(bytes: Uint8Array, opening: number): number {
  for (let at = opening; (at = bytes.indexOf(QUOTE, at + 1)) >= 0;) {
    let backslashes = 0;
    while (bytes[at - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return bytes.length;
}
