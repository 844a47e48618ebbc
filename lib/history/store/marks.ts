// Two facts are files of their own in the store's directory, since making or removing an empty file
// needs neither the lock nor free space. So an edit that was reported as done never stays open, and
// one that could not be recorded still leaves a sign.
import { join } from "node:path";
import type { Note } from "../../answer/note.ts";
import { disk } from "../../fs/disk.ts";
import { failureOf, ifPossible } from "../../fs/file_system.ts";
import { claim, OPEN_PREFIX, UNKEPT_NAME } from "../place.ts";

/** The file that an edit has from its first write to its end. */
export function openMarkOf(directory: string, editId: string): string {
  return join(directory, OPEN_PREFIX + editId);
}

export function openEditIds(directory: string): string[] {
  const names = ifPossible(() => disk.list(directory)) ?? [];
  return names.filter((name) => name.startsWith(OPEN_PREFIX))
    .map((name) => name.slice(OPEN_PREFIX.length));
}

export function markEnded(directory: string, editId: string, fsync?: boolean): void {
  failureOf(() => {
    disk.remove(openMarkOf(directory, editId));
    if (fsync) disk.sync(directory);
  });
}

/** Leaves the sign of an edit that is in no log, where it can. */
export function markUnkept(directory: string): void {
  const mark = join(directory, UNKEPT_NAME);
  failureOf(() => {
    claim(directory);
    if (!disk.stat(mark)) disk.create(mark, new Uint8Array(), 0o600);
    disk.setTimes(mark, Date.now(), Date.now());
  });
}

/** When the latest edit was made that is in no log, or 0. */
export function lastUnkeptTime(directory: string): number {
  return ifPossible(() => disk.stat(join(directory, UNKEPT_NAME)))?.modified ?? 0;
}

export function unkeptNote(cause: string): Note {
  return { kind: "edit-not-kept", message: `the edit cannot be undone: ${cause}` };
}
