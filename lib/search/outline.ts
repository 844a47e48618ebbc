import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { type Entry, OUTLINED_EXTENSIONS, outlineOf } from "../languages/outline/outline.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import { clip } from "../text/escape.ts";
import type { Note } from "../answer/note.ts";
import { type FilesRequest, listFiles } from "./file_pages.ts";
import type { FileRange, PrintedListing, SearchOptions } from "./listing.ts";
import type { Item, Page } from "./page.ts";
import type { TextFile } from "./text_file.ts";

/** The files to outline. A range keeps the entries that start within it. */
export type OutlineRequest = FilesRequest;

const MAX_CANDIDATES = 100;

export function outline(
  request: OutlineRequest,
  tree: WorkTree,
  options: SearchOptions,
): Promise<PrintedListing> {
  return listFiles(request, tree, options, async (file, range, page) => ({
    items: entryItems(await entriesOf(file, page.notes), file, range, page),
  }));
}

/** A whole name wins: `main` is the function, even beside a method `Command.main`. */
export async function findSymbol(symbol: string, file: TextFile, notes: Note[]): Promise<Entry> {
  const entries = await entriesOf(file, notes);
  const endingIn = (end: string) => entries.filter(({ name }) => `.${name}`.endsWith(`.${end}`));
  const dotted = endingIn(symbol).length > 0 ? symbol : symbol.replaceAll("::", ".");
  const whole = entries.filter(({ name }) => name === dotted);
  const fitting = whole.length > 0 ? whole : endingIn(dotted);
  if (fitting.length === 1) return fitting[0];
  if (fitting.length > 1) {
    throw new RequestError(`${symbol} fits several entries of ${file.path}: ${listed(fitting)}`);
  }
  const ownName = dotted.split(".").at(-1)!.toLowerCase();
  const isAlike = ({ name }: Entry) => Number(name.toLowerCase().includes(ownName));
  const known = listed(entries.toSorted((a, b) => isAlike(b) - isAlike(a))) || "none";
  throw new RequestError(`${file.path} has no entry ${symbol}; it has ${known}`);
}

function listed(entries: readonly Entry[]): string {
  const names = entries.slice(0, MAX_CANDIDATES)
    .map(({ name, first, last }) => `${clip(name, 200)} (${first + 1}:${last + 1})`);
  const others = entries.length - names.length;
  return names.join(", ") + (others > 0 ? ` and ${others} more` : "");
}

async function entriesOf({ path, document }: TextFile, notes: Note[]): Promise<Entry[]> {
  const outline = await outlineOf(path, document).catch((error) => {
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

function* entryItems(
  entries: readonly Entry[],
  file: TextFile,
  { start = 1, end = Infinity }: FileRange,
  page: Page<Item>,
): Generator<Item> {
  const { path, document } = file;
  let previous: Entry | undefined;
  for (const entry of entries) {
    const { name, depth, first, last, heading } = entry;
    // Entries with one range, as in minified code or `typedef struct a {…} b`, would read alike.
    if (first === previous?.first && last === previous.last) continue;
    previous = entry;
    if (first + 1 < start || first + 1 > end) continue;
    const shown = page.shorten(document.line(heading).trim());
    const range = `${document.row(first)}..${document.row(last)}`;
    const ends = { line: first + 1, hash: document.hash(first), endLine: last + 1 };
    const row = { path, ...ends, endHash: document.hash(last), name, depth, ...shown };
    yield { text: `${range} ${"  ".repeat(depth)}${shown.text}\n`, row, file };
  }
}
