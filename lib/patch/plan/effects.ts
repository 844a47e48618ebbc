import type { FileEntry, InstructionEffect } from "../result.ts";

/** A regular file, or with a target a symlink. */
interface FileOrLink {
  target?: string;
}

export function replacement(path: string, old: FileOrLink, fresh: FileOrLink): InstructionEffect {
  return { kind: "replaced", path, previousEntry: entryOf(old), replacementEntry: entryOf(fresh) };
}

export function replacementIfAny(
  path: string,
  old: FileOrLink | undefined,
  fresh: FileOrLink,
): InstructionEffect[] {
  return old ? [replacement(path, old, fresh)] : [];
}

export function symlinkRemoval(path: string, { target }: FileOrLink): InstructionEffect[] {
  return target === undefined ? [] : [{ kind: "symlink-removed", path, target }];
}

function entryOf({ target }: FileOrLink): FileEntry {
  return target === undefined ? { entryType: "regular-file" } : { entryType: "symlink", target };
}
