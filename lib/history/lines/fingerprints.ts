// To follow a line through another writer's change, it is enough to know which lines of two versions
// are equal. So of a file that was only read, the store keeps 16 bits for each line. That is as many
// as a row has, and too few to name a text: one guess in 65,536 fits by chance. A longer hash would
// give a short secret away to a dictionary, and a salt that lies beside it would not help.
import type { Document } from "../../text/document.ts";
import { documentIn } from "../../fs/text_file.ts";
import type { Encoding } from "../../text/encoding.ts";
import { MAX_FILE_LINES } from "../../text/limits.ts";
import type { Draft } from "../store/ring.ts";
import type { Store } from "../store/store.ts";
import { NO_FILE } from "./timeline.ts";

/** One character for each line, to compare in place of the lines. */
export type Fingerprints = readonly string[];

export function fingerprintsOf(document: Document): Fingerprints {
  return unpack(packed(document));
}

/** `read` is called only if the store lacks them. */
export function keepFingerprints(
  draft: Draft,
  version: string,
  read: () => Document | undefined,
): void {
  const document = draft.isFresh(version) ? undefined : read();
  if (document && document.lineCount <= MAX_FILE_LINES) draft.putBytes(version, packed(document));
}

/** Undefined if the store no longer has them, nor the version's image. */
export function storedFingerprints(
  store: Store,
  version: string,
  encoding: Encoding,
): Fingerprints | undefined {
  const bytes = version === NO_FILE ? new Uint8Array() : store.fingerprints.getBytes(version);
  if (bytes) return unpack(bytes);
  const document = documentIn(store.edits.image(version), encoding);
  return document && fingerprintsOf(document);
}

/** FNV-1a, stirred once more so that its upper half depends on every character. */
function packed(document: Document): Uint8Array {
  const { text, lineCount } = document;
  const bytes = new Uint8Array(2 * lineCount);
  for (let line = 0; line < lineCount; line++) {
    let hash = 0x811c9dc5;
    const end = document.contentEnd(line);
    for (let i = document.start(line); i < end; i++) {
      hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    }
    hash = Math.imul(hash ^ hash >>> 15, 0x85ebca6b);
    bytes[2 * line] = hash >>> 16;
    bytes[2 * line + 1] = hash >>> 24;
  }
  return bytes;
}

function unpack(bytes: Uint8Array): Fingerprints {
  return Array.from(
    { length: bytes.length / 2 },
    (_, line) => String.fromCharCode(bytes[2 * line] | bytes[2 * line + 1] << 8),
  );
}
