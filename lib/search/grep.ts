import { Cancellation } from "../fs/cancellation.ts";
import { disk } from "../fs/disk.ts";
import { readText } from "../fs/text_file.ts";
import type { Document } from "../text/document.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import type { Note } from "../text/note.ts";
import { compilePatterns, type PatternOptions } from "./grep_pattern.ts";
import { type Found, Walker } from "./grep_walk.ts";
import type { PrintedListing, SearchOptions } from "./listing.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Printed } from "../text/printed.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { Rows } from "./rows.ts";

/** What to search for, and where. */
export interface GrepQuery extends PatternOptions {
  /** A line matches if any of these does. */
  patterns: readonly string[];
  /** Files and directories. The root if there are none. */
  paths?: readonly string[];
  /** In `.gitignore` syntax: files to keep, and after `!` files to leave out. */
  globs?: readonly string[];
  /** Lines of context above each match. */
  before?: number;
  /** Lines of context below it. */
  after?: number;
}

/** Searches files, and gives each matching or context line once, as a row with its path. */
export async function grep(
  query: GrepQuery,
  tree: WorkTree,
  options: SearchOptions,
): Promise<PrintedListing> {
  const { before = 0, after = 0 } = query;
  const matches = compilePatterns(query.patterns, query);
  const cancellation = new Cancellation(options.signal);
  const notes: Note[] = [];
  const passOver = (message: string) => notes.push({ kind: "file-passed-over", message });
  const walker = new Walker(tree, query.globs ?? [], passOver);
  const rows = new Rows();
  const printed: Printed[] = [];
  for (const file of walker.files(query.paths?.length ? query.paths : ["."])) {
    if (await cancellation.requested()) throw new RequestError("cancelled");
    const text = textOf(file, passOver);
    if (!text) continue;
    const { document } = text;
    const lines: number[] = [];
    const prefix = `${JSON.stringify(file.path)}:`;
    for (const line of linesToShow(document, matches, before, after)) {
      if (rows.add(prefix, document, line)) {
        if (lines.push(line) === 1) printed.push({ ...text, location: file.location, lines });
        continue;
      }
      const message = `the output stops before this line, at ${describeLimit(MAX_OUTPUT_BYTES)}`;
      notes.push({ kind: "output-cut", path: file.path, line: line + 1, message });
      return { text: rows.text, notes, printed };
    }
  }
  return { text: rows.text, notes, printed };
}

/** A binary file is passed over in silence, unless it was asked for by name. */
export function textOf(
  { path, location, entry, isNamed }: Found,
  passOver: (message: string) => void,
): { document: Document; bytes: Uint8Array } | undefined {
  let bytes: Uint8Array;
  let isBinary = false;
  const read = () => {
    bytes = disk.read(location);
    isBinary = bytes.includes(0);
    if (isBinary) throw new RequestError(`${path} is binary`);
    return bytes;
  };
  try {
    return { document: concerning(path, () => readText(entry, read)), bytes: bytes! };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (isNamed || !isBinary) passOver(`not searched: ${error.message}`);
  }
}

function* linesToShow(
  document: Document,
  matches: (line: string) => boolean,
  before: number,
  after: number,
): Generator<number> {
  let next = 0;
  for (let line = 0; line < document.lineCount; line++) {
    if (!matches(document.line(line))) continue;
    const last = Math.min(line + after, document.lineCount - 1);
    for (next = Math.max(next, line - before); next <= last; next++) yield next;
  }
}
