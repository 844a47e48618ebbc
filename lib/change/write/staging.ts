import { dirname } from "node:path";
import { type Entry, failureOf, type FileSystem, ifPossible } from "../../fs/file_system.ts";
import { newEditId, temporaryName } from "../../fs/temporary_names.ts";
import type { Attributes } from "../step.ts";

const SET_ID_BITS = 0o6000;

/** Makes temporary entries beside their destinations, and keeps count of those still there. */
export class Staging {
  #temporaries = new Set<string>();

  /** Every name has the `editId`, by which a later run can find what a crash has left. */
  constructor(private readonly fs: FileSystem, private readonly editId = newEditId()) {}

  /** An unused name beside `location`. */
  reserve(location: string): string {
    const path = `${dirname(location).replace(/\/$/, "")}/${temporaryName(this.editId)}`;
    this.#temporaries.add(path);
    return path;
  }

  /** Stages new content. `ownerKept` is false if the process could not give it that owner. */
  write(
    location: string,
    bytes: Uint8Array,
    attributes: Attributes,
  ): { path: string; ownerKept: boolean } {
    const path = this.reserve(location);
    this.fs.create(path, bytes, (attributes.mode ?? 0o666) & 0o777);
    return { path, ownerKept: this.#give(path, attributes) };
  }

  symlink(location: string, target: string): string {
    const path = this.reserve(location);
    this.fs.symlink(target, path);
    return path;
  }

  /** Stages the entry at `source` itself: by a hard link where that works, else by a copy. */
  clone(location: string, source: string, entry: Entry): string {
    if (entry.target !== undefined) return this.symlink(location, entry.target);
    const path = this.reserve(location);
    if (failureOf(() => this.fs.link(source, path))) {
      // Copying through a link that was made after all would empty the source.
      if (this.fs.stat(path)) this.fs.remove(path);
      this.fs.copy(source, path);
      this.#give(path, entry);
      this.fs.setTimes(path, entry.accessed, entry.modified);
    }
    return path;
  }

  /** Renames a temporary entry into place. */
  install(temporary: string, location: string): void {
    this.fs.rename(temporary, location);
    this.#temporaries.delete(temporary);
  }

  /** Leaves a temporary entry out of the cleanup. */
  keep(temporary: string): void {
    this.#temporaries.delete(temporary);
  }

  /** Removes the temporary entries, and returns those not known to be gone. */
  cleanUp(): string[] {
    const remains = (path: string) =>
      failureOf(() => this.fs.remove(path)) && !ifPossible(() => this.fs.stat(path) === undefined);
    const leftovers = [...this.#temporaries].filter(remains);
    this.#temporaries.clear();
    return leftovers;
  }

  /** Returns false if the owner or the group could not be given. */
  #give(path: string, { mode, uid, gid }: Attributes): boolean {
    if (mode === undefined) return true;
    const made = this.fs.stat(path);
    const foreign = uid !== undefined && gid !== undefined &&
      (made?.uid !== uid || made.gid !== gid);
    const refused = foreign ? failureOf(() => this.fs.setOwner(path, uid, gid)) : undefined;
    if (refused && !["EPERM", "EINVAL", "EOPNOTSUPP"].includes(refused.code)) throw refused;
    // One who cannot give a file away can still give it to a group of their own.
    if (refused && made) failureOf(() => this.fs.setOwner(path, made.uid, gid!));
    // A change of owner clears the set-id bits, so the mode comes last.
    if (foreign || made?.mode !== mode) this.fs.setMode(path, refused ? mode & ~SET_ID_BITS : mode);
    return !refused;
  }
}
