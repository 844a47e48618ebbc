// Most files lack the text that is searched for, and decoding them is a search's greatest cost.
import { encode } from "../text/utf8.ts";

/** Says of a file's bytes that they are plain ASCII, and surely hold no match. */
export type Sieve = (bytes: Uint8Array) => boolean;

// A shorter text allows only short strides, and the decoder is as quick.
const MIN_BYTES = 6;

/** For a search whose every match holds `text`. */
export function sieveFor(text: string): Sieve | undefined {
  const needle = encode(text).subarray(0, 255);
  if (needle.length < MIN_BYTES) return undefined;
  // Horspool's search: the byte under the needle's end says how far the needle can move on.
  const strides = new Uint8Array(256).fill(needle.length);
  needle.subarray(0, -1).forEach((byte, i) => strides[byte] = needle.length - 1 - i);
  return (bytes) => !holds(bytes, needle, strides) && isPlainAscii(bytes);
}

function holds(bytes: Uint8Array, needle: Uint8Array, strides: Uint8Array): boolean {
  const last = needle.length - 1;
  for (let end = last; end < bytes.length; end += strides[bytes[end]]) {
    let back = 0;
    while (back <= last && bytes[end - back] === needle[last - back]) back++;
    if (back > last) return true;
  }
  return false;
}

/** Whether every byte is from 1 to 127. Taking 1 from a 0 sets its top bit, four at a time. */
function isPlainAscii(bytes: Uint8Array): boolean {
  if (bytes.byteOffset % 4 !== 0) return false;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let bits = 0;
  for (let i = 0; i < words.length; i++) bits |= words[i] | (words[i] - 0x01010101);
  for (let i = words.length * 4; i < bytes.length; i++) bits |= bytes[i] | (bytes[i] - 1);
  return (bits & 0x80808080) === 0;
}
