import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { createHash } from "node:crypto";
import { cached } from "./lists.ts";
import { encodeBriefly } from "./utf8.ts";

/** The first four hex digits of the SHA-256 of `text`. */
export function shortHash(text: string): string {
  const digest = sha256(encodeBriefly(text));
  return (digest[0] << 8 | digest[1]).toString(16).padStart(4, "0");
}

export function fullHash(text: string): string {
  return bytesToHex(sha256(encodeBriefly(text)));
}

const known = new WeakMap<Uint8Array, string>();

/** The first six hex digits of the SHA-256 of a file's bytes. */
export function tagOf(bytes: Uint8Array): string {
  return cached(known, bytes, () => createHash("sha256").update(bytes).digest("hex").slice(0, 6));
}
