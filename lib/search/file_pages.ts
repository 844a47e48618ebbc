// What `read` and `outline` share: several files in one call, and the note that continues a page.
import { Cancellation } from "../fs/cancellation.ts";
import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { counted, escapeControls } from "../text/escape.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import type { Note } from "../answer/note.ts";
import { byteLength } from "../text/utf8.ts";
import type { FileRange, PrintedListing, SearchOptions } from "./listing.ts";
import { type Item, Page } from "./page.ts";
import { find, openText, type TextFile } from "./text_file.ts";
import { COMMAND_WORDING } from "./wording.ts";

/** One file or several. */
export interface FilesRequest extends Partial<FileRange> {
  /** Further files, or all of them if there is no `path`. */
  paths?: readonly (string | FileRange)[];
}

export interface FileItems {
  items: Iterable<Item>;
  /** Where the file's range ends, if that is not where the request said. */
  end?: number;
}

export type ItemsOf = (
  file: TextFile,
  range: FileRange,
  page: Page<Item>,
) => FileItems | Promise<FileItems>;

interface PlacedItem extends Item {
  /** Which of the request's files it belongs to. */
  index: number;
}

/** A file that fails is named in the error, and the others are still listed. */
export async function listFiles(
  request: FilesRequest,
  tree: WorkTree,
  options: SearchOptions,
  itemsOf: ItemsOf,
): Promise<PrintedListing> {
  const ranges = rangesOf(request);
  const cancellation = new Cancellation(options.signal);
  const page = new Page<PlacedItem>(options.maxBytes);
  for (const [index, range] of ranges.entries()) {
    if (page.isFull) break;
    if (await cancellation.requested()) throw new RequestError("cancelled");
    try {
      const file = openText(find(range.path, tree), tree);
      checkRange(range, file);
      const { items, end = range.end } = await itemsOf(file, range, page);
      ranges[index] = { ...range, end };
      // The heading goes with the first row, so that no page ends between them.
      let heading = ranges.length > 1 ? `in ${escapeControls(file.path)}\n` : "";
      for (const item of items) {
        if (!page.add({ ...item, text: heading + item.text, index })) break;
        heading = "";
      }
      if (heading) page.add({ text: heading, index });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      page.errors.push(error.message);
    }
  }
  const rest = (): FileRange[] => {
    const { index, row } = page.leftOut[0];
    return [{ ...ranges[index], start: row?.line }, ...ranges.slice(index + 1)];
  };
  if (page.isFull && !page.isPaged) {
    const [{ path, start = 1 }] = rest();
    throw new RequestError(
      `the rows of ${path} pass ${describeLimit(MAX_OUTPUT_BYTES)} at line ${start}; ` +
        "ask for a smaller START:END",
    );
  }
  const listing = page.finish(() => continuation(rest(), options));
  return page.isFull ? { ...listing, next: rest() } : listing;
}

function rangesOf({ path, start, end, paths = [] }: FilesRequest): FileRange[] {
  if (path === undefined && paths.length === 0) throw new RequestError("no path was given");
  if (path === undefined && (start ?? end) !== undefined) {
    throw new RequestError("start and end go with path; in paths, give each file its own");
  }
  const others = paths.map((file) => typeof file === "string" ? { path: file } : file);
  return path === undefined ? others : [{ path, start, end }, ...others];
}

function checkRange({ path, start, end }: FileRange, { document }: TextFile): void {
  if ([start, end].some((line = 1) => !(line >= 1 && Math.floor(line) === line))) {
    throw new RequestError("a range has whole line numbers, from 1");
  }
  if (start === undefined) return;
  if (start > (end ?? Infinity)) {
    throw new RequestError(`the range starts at line ${start}, after its end at line ${end}`);
  }
  if (start > document.lineCount) {
    throw new RequestError(
      `${path} has ${counted(document.lineCount, "line")}, and no line ${start}`,
    );
  }
}

/** Where the arguments would crowd out the rows, it gives the first and counts the others. */
function continuation(rest: FileRange[], options: SearchOptions): Note {
  const { wording = COMMAND_WORDING, maxBytes = Infinity } = options;
  const all = wording.files(rest);
  const message = rest.length === 1 || byteLength(all) <= maxBytes / 4
    ? `the page is full; continue with ${all}`
    : `the page is full; continue with ${wording.files([rest[0]])} and the ` +
      `${counted(rest.length - 1, "path")} after it`;
  return { kind: "output-cut", message };
}
