import type { Entry } from "../fs/file_system.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { readText } from "../fs/text_file.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { counted } from "../text/escape.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import type { PrintedListing, SearchOptions } from "./listing.ts";
import { Rows } from "./rows.ts";

/** What to read. */
export interface ReadRequest {
  /** The file. */
  path: string;
  /** The first line, from 1. */
  start?: number;
  /** The last line. */
  end?: number;
}

export function read(
  { path, start, end = Infinity }: ReadRequest,
  tree: WorkTree,
  _options: SearchOptions,
): PrintedListing {
  const file = concerning(path, () => {
    const location = tree.resolver.follow(tree.absolute(path));
    const document = readText(readableEntry(tree, path, location), () => tree.read(location));
    return { location, bytes: tree.read(location), document, lines: [] as number[] };
  });
  const { document } = file;
  if (start !== undefined && start > end) {
    throw new RequestError(`the range starts at line ${start}, after its end at line ${end}`);
  }
  if (start !== undefined && start > document.lineCount) {
    throw new RequestError(
      `${path} has ${counted(document.lineCount, "line")}, and no line ${start}`,
    );
  }
  const rows = new Rows();
  for (let line = (start ?? 1) - 1; line < Math.min(end, document.lineCount); line++) {
    file.lines.push(line);
    if (rows.add("", document, line)) continue;
    throw new RequestError(
      `the rows of ${path} pass ${describeLimit(MAX_OUTPUT_BYTES)} at line ${line + 1}; ` +
        "ask for a smaller START:END",
    );
  }
  return { text: rows.text, notes: [], printed: [file] };
}

export function readableEntry(tree: WorkTree, path: string, location: string): Entry {
  const refusal = tree.policy.refusal("read", location);
  if (refusal) throw new RequestError(refusal);
  const entry = tree.entry(location);
  if (!entry) throw new RequestError(`${path}: no such file or directory`);
  return entry;
}
