import type { Document } from "../text/document.ts";

/** Rows that a caller was shown, and the version of the file that they belong to. */
export interface Printed {
  location: string;
  bytes: Uint8Array;
  document: Document;
  /** From 0, in order. */
  lines: readonly number[];
}
