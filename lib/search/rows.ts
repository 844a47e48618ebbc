import type { Document } from "../text/document.ts";
import { shortHash } from "../text/hash.ts";
import { MAX_OUTPUT_BYTES } from "../text/limits.ts";
import { byteLength } from "../text/utf8.ts";

/** The output of `read` or `grep`: whole rows, within the limit. */
export class Rows {
  #rows: string[] = [];
  #room = MAX_OUTPUT_BYTES;

  get text(): string {
    return this.#rows.join("");
  }

  /** Returns false, and adds nothing, if the row does not fit. */
  add(prefix: string, document: Document, line: number): boolean {
    const text = document.line(line);
    if (text.length > this.#room) return false;
    const row = `${prefix}${line + 1}:${shortHash(text)} ${text}\n`;
    const size = byteLength(row);
    if (size > this.#room) return false;
    this.#room -= size;
    this.#rows.push(row);
    return true;
  }
}
