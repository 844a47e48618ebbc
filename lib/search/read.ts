import { disk } from "../fs/disk.ts";
import type { Entry } from "../fs/file_system.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { readText } from "../fs/text_file.ts";
import { WorkTree } from "../fs/work_tree.ts";
import type { Document } from "../text/document.ts";
import { counted } from "../text/escape.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { Rows } from "./rows.ts";

export type ReadOptions = Pick<RunOptions, "root" | "permissions" | "signal">;

/** The rows of a file, or of its lines from `start` to `end`, which count from 1. */
export function readRows(
  path: string,
  { start, end = Infinity }: { start?: number; end?: number },
  options: ReadOptions,
): string {
  const document = readDocument(path, options);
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
    if (rows.add("", document, line)) continue;
    throw new RequestError(
      `the rows of ${path} pass ${describeLimit(MAX_OUTPUT_BYTES)} at line ${line + 1}; ` +
        "ask for a smaller START:END",
    );
  }
  return rows.text;
}

export function readDocument(path: string, options: ReadOptions): Document {
  const tree = openWorkTree(options);
  return concerning(path, () => {
    const location = tree.resolver.follow(tree.absolute(path));
    return readText(readableEntry(tree, path, location), () => disk.read(location));
  });
}

export function openWorkTree({ root = ".", permissions }: ReadOptions): WorkTree {
  return concerning(`cannot work in ${root}`, () => new WorkTree(disk, root, permissions));
}

export function readableEntry(tree: WorkTree, path: string, location: string): Entry {
  const refusal = tree.policy.refusal("read", location);
  if (refusal) throw new RequestError(refusal);
  const entry = tree.entry(location);
  if (!entry) throw new RequestError(`${path}: no such file or directory`);
  return entry;
}
