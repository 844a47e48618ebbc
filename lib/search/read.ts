import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { type FilesRequest, listFiles } from "./file_pages.ts";
import type { PrintedListing, SearchOptions } from "./listing.ts";
import type { Item, Page } from "./page.ts";
import type { TextFile } from "./text_file.ts";

/** What to read. */
export interface ReadRequest extends FilesRequest {
  /** Only this entry of the file's outline: `total`, or `Cart.total`. */
  symbol?: string;
}

const loadOutline = lazily(() => import("./outline.ts"));

export function read(
  request: ReadRequest,
  tree: WorkTree,
  options: SearchOptions,
): Promise<PrintedListing> {
  const { symbol } = request;
  return listFiles(request, tree, options, async (file, { start, end }, page) => {
    if (symbol !== undefined) {
      if ((start ?? end) !== undefined) {
        throw new RequestError("give a range or a symbol, not both");
      }
      const { first, last } = await (await loadOutline()).findSymbol(symbol, file, page.notes);
      [start, end] = [first + 1, last + 1];
    }
    return { items: lineItems(file, start ?? 1, end ?? Infinity, page), end };
  });
}

function* lineItems(file: TextFile, start: number, end: number, page: Page<Item>): Generator<Item> {
  for (let line = start - 1; line < Math.min(end, file.document.lineCount); line++) {
    yield page.lineItem("", file, line);
  }
}
