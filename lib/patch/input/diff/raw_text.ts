// To git a line is bytes. One that is not UTF-8 is held as text in which each high byte is half a
// surrogate pair, as in Python's `surrogateescape`. No real text has those, so nothing is confused.
import { concat, decode, encode } from "../../../text/utf8.ts";

const FIRST_ESCAPE = 0xdc00;
const ESCAPES = /([\udc80-\udcff]+)/u;
const LF = 0x0a;

/** Each line is decoded by itself, so it reads the same in a file and in a diff of that file. */
export function rawText(bytes: Uint8Array): string {
  let text = decode(bytes);
  if (text !== undefined) return text;
  text = "";
  for (let start = 0; start < bytes.length;) {
    const line = bytes.subarray(start, start = bytes.indexOf(LF, start) + 1 || bytes.length);
    text += decode(line) ?? Array.from(line, escapeByte).join("");
  }
  return text;
}

function escapeByte(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : FIRST_ESCAPE + byte);
}

export function bytesOfRawText(text: string): Uint8Array {
  const unescape = (run: string) =>
    Uint8Array.from(run, (half) => half.charCodeAt(0) - FIRST_ESCAPE);
  // With a group in the pattern, every second part is a run of escapes.
  return concat(text.split(ESCAPES).map((part, i) => i % 2 === 1 ? unescape(part) : encode(part)));
}
