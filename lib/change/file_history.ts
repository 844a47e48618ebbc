// The questions that a dialect may put to a host that remembers what it showed and changed.
import type { Document, Row } from "../text/document.ts";

/** A file as an edit finds it. */
export interface Baseline {
  location: string;
  bytes: Uint8Array;
  document: Document;
}

export interface FileHistory {
  /** For one row, or the two ends of a range. They were `printed`, or an alias has led to them. */
  recall(file: Baseline, rows: readonly Row[], origin: "printed" | "aliased"): Recollection;
}

export interface Recollection {
  /** One for each row. Undefined for a row that the history knows nothing of. */
  fates: (Fate | undefined)[];
  /** A line between the ends of a range that another writer has changed. */
  intrusion?: number;
}

/** What has become of the line that a row was printed for. */
export interface Fate {
  kind: "untouched" | "changed" | "doubtful";
  /** Where it is now, from 0, or else the line that is nearest to its place. */
  line: number;
}
