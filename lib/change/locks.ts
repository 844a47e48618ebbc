import { dirname } from "node:path";
import { type Lock, lock, LOCK_WAIT_MS } from "../fs/lock.ts";
import { isWithin, lineageOf } from "../fs/resolver.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { isWrite, locationsOf, type Step } from "./step.ts";

// Each lock takes a file descriptor. Past this many, the check before the write has to do.
const MAX_LOCKED_FILES = 200;

/**
 * Keeps other hpatch processes out of a directory, whatever their roots. It is locked exclusively,
 * and each directory above it is locked shared. So a run in `/a` and one in `/a/b` meet at `/a`,
 * while runs in `/a/b` and `/a/c` do not wait for each other. Locking from the top down rules out a
 * deadlock.
 */
export class Locks {
  /** The directory that is ours alone. */
  directory: string;
  /** False where the filesystem has no locks. */
  isHeld = false;
  /** By inode: hard-linked files that are written in place, and can have a name anywhere. */
  #files = new Map<string, string>();
  #held: Lock[] = [];

  constructor(private readonly tree: WorkTree, private readonly signal?: AbortSignal) {
    this.directory = tree.root;
  }

  /** Throws a `LockTimeout`. What was seen before may have changed, so the tree forgets it. */
  async take(): Promise<void> {
    this.release();
    const patience = { milliseconds: LOCK_WAIT_MS, signal: this.signal };
    const hold = async (location: string, kind: "shared" | "exclusive") => {
      const held = await lock(location, kind, patience);
      if (held) this.#held.push(held);
      return held !== undefined;
    };
    for (const above of lineageOf(this.directory).slice(0, -1)) await hold(above, "shared");
    this.isHeld = await hold(this.directory, "exclusive");
    for (const id of [...this.#files.keys()].sort()) await hold(this.#files.get(id)!, "exclusive");
    this.tree.refresh();
  }

  /** Returns true if the steps reach beyond the locks, which must then be taken again. */
  widenFor(steps: readonly Step[]): boolean {
    const before = [this.directory, this.#files.size];
    for (const step of steps) {
      for (const location of locationsOf(step)) {
        while (!isWithin(dirname(location), this.directory)) {
          this.directory = dirname(this.directory);
        }
      }
      const { origin, links = 1 } = isWrite(step) && step.way === "in-place" && step.before || {};
      if (origin && links > 1 && this.#files.size < MAX_LOCKED_FILES) {
        this.#files.set(this.tree.entry(origin)!.id, origin);
      }
    }
    return before[0] !== this.directory || before[1] !== this.#files.size;
  }

  release(): void {
    for (const held of this.#held.splice(0)) held.release();
    this.isHeld = false;
  }
}
