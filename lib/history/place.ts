import { isAbsolute, join, resolve } from "node:path";
import { makePrivateDirectory } from "../fs/block_file.ts";
import { disk } from "../fs/disk.ts";
import { SystemError } from "../fs/file_system.ts";
import { currentUser, type Environment } from "../fs/system.ts";

export const SEGMENT_NAMES = ["history-a", "history-b"];
export const OPEN_PREFIX = "open-";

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
  const isOurs = (name: string) => SEGMENT_NAMES.includes(name) || name.startsWith(OPEN_PREFIX);
  if (entry.mode & 0o077 && !disk.list(directory).every(isOurs)) {
    throw new SystemError("", "others can read it, and it holds files that are not hpatch's");
  }
  // Only the owner can do this, which also settles the matter where the user is unknown.
  disk.setMode(directory, 0o700);
}
