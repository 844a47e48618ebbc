// The questions that a script may put to a host that remembers earlier calls.
import type { Document } from "../text/document.ts";
import type { EditCommand, Row } from "./command.ts";

export interface Memories {
  history?: RowHistory;
  aliases?: Aliases;
}

/** A file as a script finds it. */
export interface Baseline {
  location: string;
  bytes: Uint8Array;
  document: Document;
}

export interface RowHistory {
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

export interface Aliases {
  /** The rows that have replaced a command's ROW or RANGE in a file, if any have. */
  replacementOf(command: EditCommand, location: string): string | undefined;
  /** Hears that the command was given those rows. */
  follow(command: EditCommand, replacement: string): void;
}
