// Reading and searching. Each function takes a request and a `WorkTree`, and gives a `Listing` of
// rows. It also says which rows it has `Printed`, so that the history can remember them.
import type { Caution } from "../text/caution.ts";
import type { Note } from "../text/note.ts";
import type { Printed } from "../text/printed.ts";

/** What a read or a search found. */
export interface Listing {
  /** The rows, as the command prints them. */
  text: string;
  /** What else the caller should know. */
  notes: Note[];
  /** Why the request failed, if it did. */
  error?: string;
}

export interface PrintedListing extends Listing {
  printed: Printed[];
}

export interface SearchOptions extends Caution {
  /** The most bytes that the text and the notes may have together. */
  maxBytes?: number;
  signal?: AbortSignal;
}
