import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { encodeBriefly } from "./utf8.ts";

/** The first four hex digits of the SHA-256 of `text`. */
export function shortHash(text: string): string {
  const digest = sha256(encodeBriefly(text));
  return (digest[0] << 8 | digest[1]).toString(16).padStart(4, "0");
}

export function fullHash(text: string): string {
  return bytesToHex(sha256(encodeBriefly(text)));
}

const tags = new WeakMap<Uint8Array, string>();

/** The name of a file's version: the first six hex digits of the SHA-256 of its bytes. */
export function tagOf(bytes: Uint8Array): string {
  if (!tags.has(bytes)) tags.set(bytes, bytesToHex(sha256(bytes).subarray(0, 3)));
  return tags.get(bytes)!;
}
