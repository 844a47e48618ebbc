import { Cancellation } from "../fs/cancellation.ts";
import { disk } from "../fs/disk.ts";
import { readText } from "../fs/text_file.ts";
import type { Document } from "../text/document.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import type { Note } from "../text/note.ts";
import { compilePatterns, type PatternOptions } from "./grep_pattern.ts";
import { type Found, Walker } from "./grep_walk.ts";
import { openWorkTree, type ReadOptions } from "./read.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { Rows } from "./rows.ts";

export interface Query extends PatternOptions {
  patterns: readonly string[];
  /** Files and directories. The root if there are none. */
  paths?: readonly string[];
  /** In `.gitignore` syntax: files to keep, and after `!` files to leave out. */
  globs?: readonly string[];
  /** Lines of context. */
  before?: number;
  after?: number;
}

/** Searches files, and gives each matching or context line once, as a row with its path. */
export async function grep(
  query: Query,
  options: ReadOptions,
): Promise<{ text: string; notes: Note[] }> {
  const { before = 0, after = 0 } = query;
  const matches = compilePatterns(query.patterns, query);
  const cancellation = new Cancellation(options.signal);
  const notes: Note[] = [];
  const passOver = (message: string) => notes.push({ kind: "file-passed-over", message });
  const walker = new Walker(openWorkTree(options), query.globs ?? [], passOver);
  const rows = new Rows();
  for (const file of walker.files(query.paths?.length ? query.paths : ["."])) {
    if (await cancellation.requested()) throw new RequestError("cancelled");
    const document = textOf(file, passOver);
    const prefix = `${JSON.stringify(file.path)}:`;
    for (const line of document ? linesToShow(document, matches, before, after) : []) {
      if (rows.add(prefix, document!, line)) continue;
      const message = `the output stops before this line, at ${describeLimit(MAX_OUTPUT_BYTES)}`;
      notes.push({ kind: "output-cut", path: file.path, line: line + 1, message });
      return { text: rows.text, notes };
    }
  }
  return { text: rows.text, notes };
}

/** A binary file is passed over in silence, unless it was asked for by name. */
function textOf(
  { path, location, entry, isNamed }: Found,
  passOver: (message: string) => void,
): Document | undefined {
  let isBinary = false;
  const read = () => {
    const bytes = disk.read(location);
    isBinary = bytes.includes(0);
    if (isBinary) throw new RequestError(`${path} is binary`);
    return bytes;
  };
  try {
    return concerning(path, () => readText(entry, read));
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
