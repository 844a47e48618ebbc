import { resolve } from "node:path";
import { cached } from "../text/lists.ts";
import { EntryNames } from "./entry_names.ts";
import { type Entry, type FileSystem, SystemError } from "./file_system.ts";
import { type Permissions, Policy } from "./permissions.ts";
import { isWithin, type Lookup, Resolver } from "./resolver.ts";

/** One run's view of a root directory: its paths, its permissions, and its entries as first seen. */
export class WorkTree {
  readonly root: string;
  readonly policy: Policy;
  readonly resolver: Resolver;
  #names: EntryNames;
  #entries = new Map<string, Entry | undefined>();

  /** Throws a system error if `root` is not a directory. */
  constructor(readonly fs: FileSystem, root: string, permissions: Permissions = {}) {
    this.#names = new EntryNames(fs);
    this.resolver = this.resolverOver((location) => this.entry(location));
    this.root = this.resolver.follow(resolve(root));
    const entry = this.entry(this.root);
    if (!entry) throw new SystemError("ENOENT", "no such file or directory");
    if (entry.type !== "directory") throw new SystemError("ENOTDIR", "not a directory");

    // A listed symlink stands for the link and for what it leads to.
    const resolveAll = (paths?: readonly string[]) =>
      paths?.map((path) => this.absolute(path))
        .flatMap((path) => [this.resolver.follow(path), this.resolver.locate(path)]);
    this.policy = new Policy(this.root, {
      allowRead: resolveAll(permissions.allowRead),
      allowWrite: resolveAll(permissions.allowWrite),
      denyRead: resolveAll(permissions.denyRead),
      denyWrite: resolveAll(permissions.denyWrite),
    }, (location) => this.display(location));
  }

  /** What was at `location` when this run first looked. */
  entry(location: string): Entry | undefined {
    return cached(this.#entries, location, () => this.fs.stat(location));
  }

  /** Resolves `.` and `..` as text. */
  absolute(path: string): string {
    return resolve(this.root, path);
  }

  /** Relative to the root if it lies within, else absolute. */
  display(location: string): string {
    if (!isWithin(location, this.root)) return location;
    return location.slice(this.root === "/" ? 1 : this.root.length + 1) || ".";
  }

  resolverOver(lookup: Lookup): Resolver {
    return new Resolver(lookup, this.#names);
  }
}
