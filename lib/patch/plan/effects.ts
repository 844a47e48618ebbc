import type { FileEntry, InstructionEffect } from "../result.ts";

/** A regular file, or with a target a symlink. */
interface FileOrLink {
  target?: string;
}

export function replacement(path: string, old: FileOrLink, fresh: FileOrLink): InstructionEffect {
  return { kind: "replaced", path, previousEntry: entryOf(old), replacementEntry: entryOf(fresh) };
}

function entryOf({ target }: FileOrLink): FileEntry {
  return target === undefined ? { entryType: "regular-file" } : { entryType: "symlink", target };
}
