import { disk } from "../fs/disk.ts";
import { RequestError } from "../fs/request_error.ts";
import type { RunOptions } from "../change/run_options.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { encodingOf, unknownEncoding, UTF8 } from "../text/encoding.ts";
import type { Host } from "./pipeline.ts";

/** Throws a system error for a bad root, and a `RequestError` for an unknown encoding. */
export async function openTree(
  { root = ".", permissions, encoding: label }: RunOptions,
  { fs = disk, history, environment, limits }: Host,
): Promise<WorkTree> {
  const encoding = label === undefined ? UTF8 : await encodingOf(label);
  if (!encoding) throw new RequestError(unknownEncoding(label!));
  return new WorkTree(fs, root, {
    permissions,
    offLimits: history?.offLimits,
    encoding,
    environment,
    limits,
  });
}
