import { basename, dirname } from "node:path";
import { failureOf, ifPossible } from "../../fs/file_system.ts";
import type { Resolver } from "../../fs/resolver.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { MAX_FILE_BYTES } from "../../text/limits.ts";
import { cached } from "../../text/lists.ts";
import { sameBytes } from "../../text/utf8.ts";
import type { Image, Observation } from "../step.ts";

/**
 * The entries of a tree, as the changes planned so far would leave them. It reads the disk and never
 * writes it. The hard links of a file all share one image.
 */
export class VirtualTree {
  readonly resolver: Resolver;
  /** What planning found on disk, by location. */
  readonly observed = new Map<string, Observation>();
  #images = new Map<string, Image | undefined>();
  #inodes = new Map<string, Image>();
  #listings = new Map<string, Set<string>>();
  #consulted = new Set<string>();

  constructor(readonly tree: WorkTree) {
    this.resolver = tree.resolverOver((location) => this.at(location));
  }

  locate(path: string): string {
    return this.resolver.locate(this.tree.absolute(path, this.resolver));
  }

  at(location: string): Image | undefined {
    this.#consulted.add(location);
    return this.#imageAt(location);
  }

  /** A file's content, if it is within the limit and can and may be read. */
  peek(file: Image): Uint8Array | undefined {
    const isWorthTrying = !file.bytes && file.type === "regular-file" &&
      file.size <= MAX_FILE_BYTES && !this.tree.policy.refusal("read", file.origin!);
    if (isWorthTrying) failureOf(() => this.read(file));
    return file.bytes;
  }

  /** Whether a file is known to have these bytes. One that cannot be read is not. */
  holds(file: Image | undefined, bytes: Uint8Array): boolean {
    const content = file?.size === bytes.length ? this.peek(file) : undefined;
    return content !== undefined && sameBytes(content, bytes);
  }

  /** Whether `path` is how the entry at `location` is spelled, on a disk that folds names. */
  isSpelled(path: string, location: string): boolean {
    const [directory, name] = [dirname(location), basename(this.tree.absolute(path))];
    if (this.at(location)?.origin !== location) return name === basename(location);
    const list = () => new Set(this.tree.fs.list(directory));
    // A directory that cannot be listed gives no sign of another spelling.
    return ifPossible(() => cached(this.#listings, directory, list).has(name)) ?? true;
  }

  /** The locations that were looked at since the last call: all that a decision rested on. */
  takeConsulted(): string[] {
    const consulted = [...this.#consulted];
    this.#consulted.clear();
    return consulted;
  }

  protected read(file: Image): Uint8Array {
    return file.bytes ??= this.observed.get(file.origin!)!.bytes = this.tree.read(file.origin!);
  }

  /** Puts something, or nothing, in a directory entry. */
  protected set(location: string, image: Image | undefined): void {
    const previous = this.at(location);
    if (previous) previous.links--;
    if (image) image.links++;
    this.#images.set(location, image);
  }

  #imageAt(location: string): Image | undefined {
    return cached(this.#images, location, () => {
      // On disk, the way to this location can still lead through a symlink that the plan removes.
      const parent = location === "/" ? undefined : this.#imageAt(dirname(location));
      const isOnDisk = location === "/" || (parent?.type === "directory" && parent.origin);
      const entry = isOnDisk ? this.tree.entry(location) : undefined;
      this.observed.set(location, { entry });
      if (!entry) return undefined;
      const { type, target, links, size, mode, uid, gid } = entry;
      const image = { type, target, links, size, attributes: { mode, uid, gid }, origin: location };
      return type === "directory" ? image : cached(this.#inodes, entry.id, () => image);
    });
  }
}
