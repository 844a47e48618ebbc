import type { RunOptions } from "../change/run_options.ts";
import { disk } from "../fs/disk.ts";
import { asSystemError, type FileSystem } from "../fs/file_system.ts";
import type { ClientLimits } from "../fs/permissions.ts";
import { NoRoot, RequestError } from "../fs/request_error.ts";
import type { Environment } from "../fs/system.ts";
import { WorkTree } from "../fs/work_tree.ts";
import type { History } from "../history/history.ts";
import { encodingOf, unknownEncoding, UTF8 } from "../text/encoding.ts";

/** What a host has to say about the tree. */
export interface TreeHost {
  fs?: FileSystem;
  environment?: Environment;
  /** What an agent's client forbids. */
  limits?: ClientLimits;
  /** An edit can use it only under the locks. */
  history?: History;
}

/** Throws a `RequestError` for a bad root or an unknown encoding. */
export async function openTree(
  { root = ".", permissions, encoding: label }: RunOptions,
  { fs = disk, history, environment, limits }: TreeHost,
): Promise<WorkTree> {
  const encoding = label === undefined ? UTF8 : await encodingOf(label);
  if (!encoding) throw new RequestError(unknownEncoding(label!));
  const offLimits = history?.offLimits;
  try {
    return new WorkTree(fs, root, { permissions, offLimits, encoding, environment, limits });
  } catch (error) {
    throw new NoRoot(root, asSystemError(error).message);
  }
}
