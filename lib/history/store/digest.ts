import { createHash } from "node:crypto";
import { cached } from "../../text/lists.ts";

export const DIGEST_LENGTH = 40;

const known = new WeakMap<Uint8Array, string>();

/**
 * Names a version of a file by its content. SHA-1 is six times as fast as SHA-256 in the executable.
 * As in git, a prefix keeps the published pairs of colliding files apart.
 */
export function digestOf(bytes: Uint8Array): string {
  const hash = () => createHash("sha1").update(`hpatch ${bytes.length}\0`).update(bytes);
  return cached(known, bytes, () => hash().digest("hex"));
}
