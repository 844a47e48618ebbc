import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { joinLines } from "../text/escape.ts";
import { encode } from "../text/utf8.ts";

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const BASE85 = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`;

/** The body of git's diff for content that is not text. A side with no file is undefined. */
export async function binaryPatch(before?: Uint8Array, after?: Uint8Array): Promise<string> {
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n` +
    await literal(after) + await literal(before);
}

function blobId(bytes?: Uint8Array): string {
  if (!bytes) return "0".repeat(40);
  return bytesToHex(sha1.create().update(encode(`blob ${bytes.length}\0`)).update(bytes).digest());
}

async function literal(bytes: Uint8Array = new Uint8Array()): Promise<string> {
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new CompressionStream("deflate"));
  const deflated = new Uint8Array(await new Response(stream).arrayBuffer());
  const lines = [`literal ${bytes.length}`];
  for (let at = 0; at < deflated.length; at += LETTERS.length) {
    const piece = deflated.subarray(at, at + LETTERS.length);
    lines.push(LETTERS[piece.length - 1] + base85(piece));
  }
  return joinLines([...lines, ""]);
}

function base85(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) {
    const word = [0, 1, 2, 3].reduce((sum, i) => sum * 256 + (bytes[at + i] ?? 0), 0);
    for (let power = 4; power >= 0; power--) text += BASE85[Math.floor(word / 85 ** power) % 85];
  }
  return text;
}
