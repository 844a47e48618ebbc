// An edit that has begun and not ended has an empty file in the store's directory. Removing a file
// needs neither a lock nor free space, so an edit that was reported as done never stays open.
import { join } from "node:path";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { OPEN_PREFIX } from "./place.ts";
import type { Store } from "./store.ts";

export function openTags({ directory }: Store): string[] {
  let names: string[] = [];
  failureOf(() => names = disk.list(directory));
  return names.filter((name) => name.startsWith(OPEN_PREFIX))
    .map((name) => name.slice(OPEN_PREFIX.length));
}

export function markOpen({ directory }: Store, tag: string, fsync?: boolean): void {
  failureOf(() => {
    disk.create(join(directory, OPEN_PREFIX + tag), new Uint8Array(), 0o600);
    if (fsync) disk.sync(directory);
  });
}

export function markEnded({ directory }: Store, tag: string, fsync?: boolean): void {
  failureOf(() => {
    disk.remove(join(directory, OPEN_PREFIX + tag));
    if (fsync) disk.sync(directory);
  });
}
