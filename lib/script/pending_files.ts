import { type Entry, failureOf, SystemError } from "../fs/file_system.ts";
import type { Access } from "../fs/permissions.ts";
import type { Resolver } from "../fs/resolver.ts";
import { NotText, readText } from "../fs/text_file.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { Document } from "../text/document.ts";
import { type PathCommand, unquotePath } from "./command.ts";
import { EditSet, type Mutation } from "./edit_set.ts";
import { refuse } from "./fault.ts";
import { cleanPath } from "./parse.ts";

/** The text of a regular file, shared by every name that leads to it. */
export class Body {
  readonly edits: EditSet;
  readonly mutations: Mutation[] = [];

  constructor(readonly baseline: Document, readonly bytes?: Uint8Array) {
    this.edits = new EditSet(baseline);
  }
}

/** A directory entry that the script has touched. */
export interface PendingFile {
  /** As the script spells it now. */
  path: string;
  location: string;
  /** Absent for a new file. */
  readonly origin?: { path: string; location: string; entry: Entry };
  readonly body: Body;
  /** For a symlink, the regular file that it led to. */
  readonly referent?: PendingFile;
  removed: boolean;
  /** The `new` or `mv` that gave it its path. */
  namedBy?: PathCommand;
}

export function isMoved({ origin, location }: PendingFile): boolean {
  return origin !== undefined && origin.location !== location;
}

/** The tree as the commands so far have left it. It reads the disk and never writes it. */
export class PendingFiles {
  /** In order of first touch. */
  readonly all: PendingFile[] = [];
  #current = new Map<string, PendingFile>();
  #vacated = new Set<string>();
  #directories = new Set<string>();
  #resolver: Resolver;

  constructor(private readonly tree: WorkTree) {
    this.#resolver = tree.resolverOver((location) => this.#lookUp(location));
  }

  open(path: string): PendingFile {
    return refusingErrors(() => {
      const location = this.#locate(path);
      const unquoted = this.#lookUp(location) ? undefined : unquotePath(path);
      return unquoted ? this.open(cleanPath(unquoted)) : this.#open(path, location);
    });
  }

  create(command: PathCommand): PendingFile {
    const location = this.#claim(command.path);
    const body = new Body(new Document(""));
    return this.#track({ path: command.path, location, body, removed: false, namedBy: command });
  }

  move(file: PendingFile, command: PathCommand): void {
    this.#require("write", file.location);
    const location = this.#claim(command.path);
    this.#vacate(file);
    Object.assign(file, { path: command.path, location, namedBy: command });
    this.#current.set(location, file);
  }

  remove(file: PendingFile): void {
    this.#require("write", file.location);
    this.#vacate(file);
    file.removed = true;
  }

  /** Refuses unless the text behind `file` may be changed. */
  requireEditable(file: PendingFile): void {
    const { origin, removed } = file.referent ?? file;
    if (removed) refuse("file-path", "an earlier command removed the target of this symlink");
    if (!origin) return;
    this.#require("write", origin.location);
    const error = failureOf(() => this.tree.fs.checkWritable(origin.location));
    if (error) refuse("other", `the file cannot be opened for writing: ${error.message}`);
  }

  #open(path: string, location: string): PendingFile {
    const known = this.#current.get(location);
    if (known) return known;
    const target = this.#resolver.follow(location);
    this.#require("read", target);
    if (!this.#lookUp(target)) refuse("file-path", this.#whyMissing(location, target));
    if (this.#directories.has(target)) refuse("other", "the path is a directory");

    const entry = this.tree.entry(location)!;
    const file = { path, location, origin: { path, location, entry }, removed: false };
    if (target !== location) {
      const referent = this.#open(this.tree.display(target), target);
      return this.#track({ ...file, body: referent.body, referent });
    }
    let bytes: Uint8Array | undefined;
    const baseline = readText(entry, () => bytes = this.tree.fs.read(location));
    return this.#track({ ...file, body: new Body(baseline, bytes) });
  }

  #whyMissing(location: string, target: string): string {
    if (target !== location) return "the symlink leads to nothing";
    return this.#vacated.has(location)
      ? "an earlier command moved or removed this file; use its new path, or edit it first"
      : 'no such file; check the path, or create it with "new PATH"';
  }

  /** The location for a new name, which must be free. */
  #claim(path: string): string {
    return refusingErrors(() => {
      const location = this.#locate(path);
      this.#require("write", location);
      const { missing, obstacle } = this.#resolver.parentsOf(location);
      if (obstacle) {
        refuse("file-path", `the parent ${this.tree.display(obstacle)} is not a directory`);
      }
      if ([...missing, location].some((place) => this.#vacated.has(place))) {
        refuse(
          "file-path",
          "an earlier command vacated this path or its parent, and a script cannot reuse one; " +
            'to rewrite a file use "in" and "type FIRST..LAST", or else send a second script',
        );
      }
      if (this.#lookUp(location)) {
        refuse(
          "file-path",
          'the path is taken; choose another, or change that file with "in" and "type"',
        );
      }
      for (const directory of missing) this.#directories.add(directory);
      return location;
    });
  }

  #locate(path: string): string {
    return this.#resolver.locate(this.tree.absolute(path));
  }

  #lookUp(location: string): Pick<Entry, "type" | "target"> | undefined {
    const file = this.#current.get(location);
    if (file) return file.origin?.entry ?? { type: "regular-file" };
    if (this.#directories.has(location)) return { type: "directory" };
    return this.#vacated.has(location) ? undefined : this.tree.entry(location);
  }

  #require(access: Access, location: string): void {
    const refusal = this.tree.policy.refusal(access, location);
    if (refusal) refuse("file-path", refusal);
  }

  #track(file: PendingFile): PendingFile {
    this.all.push(file);
    this.#current.set(file.location, file);
    return file;
  }

  #vacate({ location }: PendingFile): void {
    this.#current.delete(location);
    this.#vacated.add(location);
  }
}

function refusingErrors<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof NotText) refuse("other", `the file ${error.message}`);
    if (!(error instanceof SystemError)) throw error;
    const isBadPath = ["ENOENT", "ELOOP", "ENAMETOOLONG", "EINVAL"].includes(error.code);
    refuse(isBadPath ? "file-path" : "other", `the path cannot be read: ${error.message}`);
  }
}
