import { Decompress } from "fzstd";
import { MAX_INPUT_BYTES } from "../text/limits.ts";
import { concat } from "../text/utf8.ts";

/** The values of `Content-Encoding` that can be read. Codex uses zstd. */
export const ENCODINGS = ["identity", "zstd", "gzip", "deflate"];

/** Stops at the limit, as a small body can stand for a huge one. */
export async function decompressed(
  bytes: Uint8Array,
  encoding: string,
): Promise<Uint8Array | "damaged" | "too-large"> {
  if (encoding === "identity") return bytes;
  const parts: Uint8Array[] = [];
  let size = 0;
  const take = (part: Uint8Array) => {
    if ((size += part.length) > MAX_INPUT_BYTES) throw new RangeError();
    parts.push(part.slice());
  };
  try {
    if (encoding === "zstd") new Decompress(take).push(bytes, true);
    else {
      const inflater = new DecompressionStream(encoding as CompressionFormat);
      for await (const part of new Blob([bytes.slice()]).stream().pipeThrough(inflater)) take(part);
    }
  } catch {
    return size > MAX_INPUT_BYTES ? "too-large" : "damaged";
  }
  return concat(parts);
}
