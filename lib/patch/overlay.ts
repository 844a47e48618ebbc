import { basename, dirname } from "node:path";
import { type Entry, failureOf } from "../fs/file_system.ts";
import type { Observation } from "../fs/inspect.ts";
import type { Resolver } from "../fs/resolver.ts";
import type { Attributes } from "../fs/staging.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { cached } from "../text/lists.ts";

/** A file, symlink or directory. Its hard links all share one node. */
export interface Node extends Pick<Entry, "type" | "target" | "links" | "size"> {
  attributes: Attributes;
  /** Where it was found on disk. Absent if the patch makes it. */
  origin?: string;
  /** Its content as the patch has left it, once that was read or written. */
  bytes?: Uint8Array;
}

/** The tree as the instructions so far will leave it. It reads the disk and never writes it. */
export class Overlay {
  readonly resolver: Resolver;
  /** What validation found on disk, by location. */
  readonly observed = new Map<string, Observation>();
  #nodes = new Map<string, Node | undefined>();
  #inodes = new Map<string, Node>();
  #listings = new Map<string, Set<string>>();
  #consulted = new Set<string>();

  constructor(readonly tree: WorkTree) {
    this.resolver = tree.resolverOver((location) => this.at(location));
  }

  locate(path: string): string {
    return this.resolver.locate(this.tree.absolute(path));
  }

  at(location: string): Node | undefined {
    this.#consulted.add(location);
    return this.#node(location);
  }

  /** Puts a node, or nothing, in a directory entry. */
  set(location: string, node: Node | undefined): void {
    const previous = this.at(location);
    if (previous) previous.links--;
    if (node) node.links++;
    this.#nodes.set(location, node);
  }

  read(node: Node): Uint8Array {
    return node.bytes ??= this.observed.get(node.origin!)!.bytes = this.tree.fs.read(
      node.origin!,
    );
  }

  /** Whether `path` is how the entry at `location` is spelled, on a disk that folds names. */
  isSpelled(path: string, location: string): boolean {
    const [directory, name] = [dirname(location), basename(this.tree.absolute(path))];
    if (this.at(location)?.origin !== location) return name === basename(location);
    const list = () => new Set(this.tree.fs.list(directory));
    // A directory that cannot be listed gives no sign of another spelling.
    let isListed = true;
    failureOf(() => isListed = cached(this.#listings, directory, list).has(name));
    return isListed;
  }

  /** The locations that were looked at since the last call: all that a decision rested on. */
  takeConsulted(): string[] {
    const consulted = [...this.#consulted];
    this.#consulted.clear();
    return consulted;
  }

  #node(location: string): Node | undefined {
    return cached(this.#nodes, location, () => {
      // On disk, the way to this location can still lead through a symlink that the patch removes.
      const parent = location === "/" ? undefined : this.#node(dirname(location));
      const isOnDisk = location === "/" || (parent?.type === "directory" && parent.origin);
      const entry = isOnDisk ? this.tree.entry(location) : undefined;
      this.observed.set(location, { entry });
      if (!entry) return undefined;
      const { type, target, links, size, mode, uid, gid } = entry;
      const node = { type, target, links, size, attributes: { mode, uid, gid }, origin: location };
      return type === "directory" ? node : cached(this.#inodes, entry.id, () => node);
    });
  }
}

export function newFile(bytes: Uint8Array, attributes: Attributes): Node {
  return { type: "regular-file", links: 0, size: bytes.length, attributes, bytes };
}

/** What a file that takes the place of `node`, or is made from it, inherits. */
export function inheritance(node?: Node): Attributes {
  return node?.type === "regular-file" ? node.attributes : {};
}

/** The mode of a new file under the common umask, which the sandbox does not let us ask for. */
export const USUAL_MODE = 0o644;
