// An edit as the history keeps it: what each location held before, and what it holds after.
import { dirname } from "node:path";
import type { Attributes } from "../../change/step.ts";
import { type Entry, ifPossible } from "../../fs/file_system.ts";
import { lineageOf } from "../../fs/resolver.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { MAX_FILE_BYTES } from "../../text/limits.ts";
import { digestOf } from "../store/digest.ts";

/** What an entry holds. A location with no entry has no state. */
export interface State extends Attributes {
  type: Entry["type"];
  target?: string;
  /** A file's digest. One that was too large or not readable has `SIZE@TIME` in its place. */
  version?: string;
}

export interface Transition {
  location: string;
  before?: State;
  after?: State;
  /** Where the file was before the edit, if that is elsewhere. */
  from?: string;
  /** The inode of what was there before, by which its backup is known. */
  inode?: string;
  /** It was written in place, and so for all its hard links. */
  inPlace?: true;
  /** What a patch leaves there between two of its instructions. `null` is no entry. */
  between?: (State | null)[];
}

/** Whether `actual` is what `wanted` describes. A new file's mode is not known beforehand. */
export function isSameState(actual: State | undefined | null, wanted?: State | null): boolean {
  if (!actual || !wanted) return !actual && !wanted;
  const hasMode = actual.type !== "regular-file" || wanted.mode === undefined ||
    ((actual.mode! ^ wanted.mode) & 0o777) === 0;
  return actual.type === wanted.type && actual.target === wanted.target &&
    actual.version === wanted.version && hasMode;
}

/** A file whose mode is not known yet can have another than the one that it replaces. */
export function isChange({ before, after }: Pick<Transition, "before" | "after">): boolean {
  return !isSameState(before, after) ||
    (before?.mode === undefined) !== (after?.mode === undefined);
}

export function isRead({ version }: State): boolean {
  return version !== undefined && !version.includes("@");
}

/** The entry above a location that is in the way, being no directory. */
function obstacleAbove(tree: WorkTree, location: string): string | undefined {
  return lineageOf(dirname(location))
    .find((above) => (tree.entry(above)?.type ?? "directory") !== "directory");
}

/** Nothing lies below a file or a symlink, whatever the system finds by following that. */
export function entryAt(tree: WorkTree, location: string): Entry | undefined {
  return obstacleAbove(tree, location) ? undefined : tree.entry(location);
}

/** Tells the locations above which someone else has put a symlink or a file. */
export function cutOffIn(
  tree: WorkTree,
  transitions: readonly Transition[],
): (location: string) => boolean {
  const own = new Set(transitions.map(({ location }) => location));
  return (location) => !own.has(obstacleAbove(tree, location) ?? location);
}

/** The state of a location on disk. With `reads` off, a file is known by its size and time. */
export function stateAt(tree: WorkTree, location: string, reads = true): State | undefined {
  const entry = entryAt(tree, location);
  if (!entry) return undefined;
  const { type, target, mode, uid, gid, size, modified } = entry;
  if (type !== "regular-file") return { type, target };
  const isReadable = reads && size <= MAX_FILE_BYTES && !tree.policy.refusal("read", location);
  const digest = isReadable && ifPossible(() => digestOf(tree.read(location)));
  return { type, mode, uid, gid, version: digest || `${size}@${modified}` };
}

export function isInState(tree: WorkTree, location: string, state?: State | null): boolean {
  return isSameState(stateAt(tree, location, state ? isRead(state) : false), state);
}
