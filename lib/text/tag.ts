import { createHash } from "node:crypto";

const known = new WeakMap<Uint8Array, string>();

/** The first six hex digits of the SHA-256 of a file's bytes. */
export function tagOf(bytes: Uint8Array): string {
  let tag = known.get(bytes);
  if (!tag) known.set(bytes, tag = createHash("sha256").update(bytes).digest("hex").slice(0, 6));
  return tag;
}
