// A file's outline, with its failures worded for a listing.
import type { Note } from "../answer/note.ts";
import { RequestError } from "../fs/request_error.ts";
import type { Entry } from "../languages/outline/entry.ts";
import { OUTLINED_EXTENSIONS, outlineOf } from "../languages/outline/outline.ts";
import { findSymbol } from "../languages/outline/symbols.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import { clip, listSome } from "../text/escape.ts";
import type { TextFile } from "./text_file.ts";

const MAX_CANDIDATES = 100;

export async function entriesOf(
  { path, document }: TextFile,
  notes: Note[],
  options: Parameters<typeof outlineOf>[2],
): Promise<Entry[]> {
  const outline = await outlineOf(path, document, options).catch((error) => {
    if (!(error instanceof ParserCrash)) throw error;
    throw new RequestError(`${path} has no outline, as ${error.message}`);
  });
  if (!outline) {
    const known = OUTLINED_EXTENSIONS.join(" ");
    throw new RequestError(`${path} has no outline; these kinds of file have: ${known}`);
  }
  if (outline.unreadLine !== undefined) {
    const message = "the grammar cannot read this, so entries can be missing or end wrongly";
    notes.push({ kind: "syntax-unchecked", path, line: outline.unreadLine + 1, message });
  }
  return outline.entries;
}

export function requireSymbol(name: string, entries: Entry[], { path }: TextFile): Entry {
  const result = findSymbol(entries, name);
  if (result.kind === "found") return result.symbol;
  const describe = ({ name, first, last }: Entry) =>
    `${clip(name, 200)} (${first + 1}:${last + 1})`;
  const candidates = listSome(result.candidates.map(describe), MAX_CANDIDATES);
  throw new RequestError(
    result.kind === "several"
      ? `${name} fits several entries of ${path}: ${candidates}`
      : `${path} has no entry ${name}${candidates && `; the nearest are ${candidates}`}`,
  );
}
