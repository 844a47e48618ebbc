import { isAbsolute, join, resolve } from "node:path";
import { makePrivateDirectory } from "../fs/block_file.ts";
import { disk } from "../fs/disk.ts";
import { SystemError } from "../fs/file_system.ts";
import { currentUser, type Environment } from "../fs/system.ts";

/** The two files of each ring. */
export const RING_FILES = {
  edits: ["edits-a", "edits-b"],
  timelines: ["timelines-a", "timelines-b"],
  fingerprints: ["fingerprints-a", "fingerprints-b"],
  version1: ["history-a", "history-b"],
};
export const SEGMENT_NAMES = Object.values(RING_FILES).flat();
export const OPEN_PREFIX = "open-";
export const UNKEPT_NAME = "unkept";

export function isStoreFile(name: string): boolean {
  return SEGMENT_NAMES.includes(name) || name === UNKEPT_NAME || name.startsWith(OPEN_PREFIX);
}

/** The directories in which the store can lie. The first one that can be used has it. */
export function storePlaces(environment: Environment): string[] {
  const chosen = environment("HPATCH_STATE_DIR");
  if (chosen) return [resolve(chosen)];
  const [state, home, temporary = "/tmp"] = ["XDG_STATE_HOME", "HOME", "TMPDIR"]
    .map(environment).map((path) => path && isAbsolute(path) ? path : undefined);
  const base = state ?? (home && join(home, ".local/state"));
  const user = currentUser();
  return [
    ...base ? [join(base, "hpatch")] : [],
    ...user === undefined ? [] : [join(temporary, `hpatch-${user}`)],
  ];
}

/** Makes sure that a directory exists and is ours alone, or throws a system error. */
export function claim(directory: string): void {
  if (!disk.stat(directory)) makePrivateDirectory(directory);
  // Both a symlink and what it leads to have to be ours.
  const entries = [directory, `${directory}/.`].map((path) => disk.stat(path));
  const user = currentUser();
  if (entries.some((entry) => entry && entry.uid !== (user ?? entry.uid))) {
    throw new SystemError("", "it belongs to another user");
  }
  const entry = entries[1];
  if (!entry) throw new SystemError("ENOTDIR", "not a directory");
  if ((entry.mode & 0o077) === 0 && user !== undefined) return;
  const isOurs = (name: string) => isStoreFile(name) || name === "route-secret";
  if (entry.mode & 0o077 && !disk.list(directory).every(isOurs)) {
    throw new SystemError("", "others can read it, and it holds files that are not hpatch's");
  }
  // Only the owner can do this, which also settles the matter where the user is unknown.
  disk.setMode(directory, 0o700);
}
