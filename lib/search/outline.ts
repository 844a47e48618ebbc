import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Entry } from "../languages/outline/entry.ts";
import { hasOutline } from "../languages/outline/outline.ts";
import { lazily } from "../text/lazy.ts";
import { entriesOf } from "./entries.ts";
import { checkRange, FilePage, type FilesRequest, type Section } from "./file_pages.ts";
import type { FileRange, PrintedListing, SearchOptions } from "./listing.ts";
import type { Item } from "./printers.ts";
import { find, type Found, searchableText, type TextFile } from "./text_file.ts";

/** The files and directories to outline. A file's range keeps the entries that start within it. */
export type OutlineRequest = FilesRequest;

const loadWalker = lazily(() => import("./files/walker.ts"));

export function outline(
  request: OutlineRequest,
  tree: WorkTree,
  options: SearchOptions,
): Promise<PrintedListing> {
  const files = new FilePage(request, tree, options);
  return files.list(files.ranges, (range) => {
    const found = find(range.path, tree);
    return found.entry.type === "directory"
      ? directorySections(found, range, files)
      : fileSections(range, files);
  });
}

async function* fileSections(range: FileRange, files: FilePage): AsyncGenerator<Section> {
  const { start = 1, end = Infinity } = range;
  const file = files.open(range);
  const entries = await entriesOf(file, files.page.notes, { signal: files.options.signal });
  const within = entries.filter(({ first }) => start <= first + 1 && first + 1 <= end);
  const rest = (line?: number) => [{ ...range, start: line }];
  yield { file, items: entryItems(within, file, files), rest };
}

/** The text files that `grep` would search, each with its top-level entries, if it has any. */
async function* directorySections(
  directory: Found,
  range: FileRange,
  files: FilePage,
): AsyncGenerator<Section> {
  const { tree, page: { notes } } = files;
  const passOver = (fault: string) =>
    void notes.push({ kind: "file-passed-over", message: `not outlined: ${fault}` });
  const { Walker } = await loadWalker();
  const below = Array.from(new Walker(tree, {}, passOver).below(directory));
  checkRange(range, below.length, "file");
  const last = Math.min(range.end ?? Infinity, below.length);
  const from = (start: number) => start > last ? [] : [{ ...range, start }];
  for (let number = range.start ?? 1; number <= last; number++) {
    await files.stopIfCancelled();
    const file = searchableText(below[number - 1], tree, passOver);
    if (!file) continue;
    const entries = await topEntriesOf(file, files, passOver);
    const rest = (line?: number) =>
      line === undefined || line === entries[0].first + 1
        ? from(number)
        : [{ path: file.path, start: line }, ...from(number + 1)];
    yield { file, items: entryItems(entries, file, files), isInDirectory: true, rest };
  }
}

async function topEntriesOf(
  file: TextFile,
  { page, options: { signal } }: FilePage,
  passOver: (fault: string) => void,
): Promise<Entry[]> {
  try {
    const entries = hasOutline(file.path) ? await entriesOf(file, page.notes, { signal }) : [];
    return entries.filter(({ depth }) => depth === 0);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    passOver(error.message);
    return [];
  }
}

function* entryItems(entries: readonly Entry[], file: TextFile, files: FilePage): Generator<Item> {
  const { document } = file;
  for (const [i, { name, depth, first, last, heading }] of entries.entries()) {
    // Entries with one range, as in minified code or `typedef struct a {…} b`, would read alike.
    if (first === entries[i - 1]?.first && last === entries[i - 1].last) continue;
    const start = files.page.rowOf(file, first, { shown: document.line(heading).trim() });
    const row = { ...start, endLine: last + 1, endHash: document.hash(last), name, depth };
    yield { kind: "entry", row, file };
  }
}
