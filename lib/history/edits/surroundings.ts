import { join } from "node:path";
import { isWithin } from "../../fs/resolver.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { type Folder, folderAt, foldersDownTo, isSameFolder } from "../folder.ts";
import type { Reader } from "../store/ring.ts";
import { type Edit, rootOf, transitionsOf } from "./journal.ts";
import type { Transition } from "./transitions.ts";

/** A run's root and the folders above it. By them it finds recorded paths again after a rename. */
export class Surroundings {
  readonly folders: Folder[];
  readonly root: Folder;

  constructor(private readonly tree: WorkTree) {
    this.folders = foldersDownTo({ stat: (path) => tree.entry(path) }, tree.root);
    this.root = this.folders.at(-1)!;
  }

  /** Where one of an edit's paths is now, by the deepest folder above it that is also above us. */
  pathOf(edit: Edit, path: string): string {
    for (const old of edit.folders.toReversed()) {
      const now = isWithin(path, old.path) && this.folders.find((one) => isSameFolder(old, one));
      if (now) {
        return now.path === old.path ? path : join(now.path, `.${path.slice(old.path.length)}`);
      }
    }
    return path;
  }

  /** An edit's transitions, with the paths that they have now. */
  transitionsOf(reader: Reader, edit: Edit): Transition[] | undefined {
    return transitionsOf(reader, edit)?.map((one) => ({
      ...one,
      location: this.pathOf(edit, one.location),
      from: one.from && this.pathOf(edit, one.from),
    }));
  }

  /** Whether an edit was made in our root, or in a folder below it. */
  encloses({ folders }: Edit): boolean {
    return folders.some((folder) => isSameFolder(folder, this.root));
  }

  /** Whether an edit's root is still there, and its lock and one on `directory` exclude each other. */
  overlaps(edit: Edit, directory = this.root.path): boolean {
    const locked = this.pathOf(edit, edit.locked);
    if (!isWithin(locked, directory) && !isWithin(directory, locked)) return false;
    const root = folderAt(this.tree.fs, this.pathOf(edit, rootOf(edit).path));
    return root !== undefined && isSameFolder(rootOf(edit), root);
  }
}
