import { dirname } from "node:path";
import { type Lock, lock, LOCK_WAIT_MS } from "../../fs/lock.ts";
import { isWithin, lineageOf } from "../../fs/resolver.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { isWrite, locationsOf, type Step } from "../step.ts";

// Each lock takes a file descriptor. Past this many, the check before the write has to do.
const MAX_LOCKS = 200;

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
  /** By inode, since a second lock on one inode would wait for the first. */
  #held = new Map<string, Lock>();

  constructor(private readonly tree: WorkTree, private readonly signal?: AbortSignal) {
    this.directory = tree.root;
  }

  /** Throws a `LockError`. What was seen before may have changed, so the tree forgets it. */
  async take(): Promise<void> {
    this.release();
    // A bind mount can show one directory at two levels, and then its own lock is the one to have.
    const own = this.#idOf(this.directory);
    for (const above of lineageOf(this.directory).slice(0, -1)) {
      if (this.#idOf(above) !== own) await this.#hold(above, "shared");
    }
    this.isHeld = await this.#hold(this.directory, "exclusive");
    this.tree.refresh();
  }

  /** Returns true if the steps reach beyond the directory, whose locks must then be taken again. */
  widenFor(steps: readonly Step[]): boolean {
    const before = this.directory;
    for (const location of steps.flatMap(locationsOf)) {
      while (!isWithin(dirname(location), this.directory)) this.directory = dirname(this.directory);
    }
    return before !== this.directory;
  }

  /**
   * Also locks what another process can reach by a way that does not pass our directory: each
   * step's own directory, through a bind mount, and a file that is written for all its hard links.
   */
  async guard(steps: readonly Step[]): Promise<void> {
    const directories = new Set(steps.flatMap(locationsOf).map(dirname));
    const files = steps.flatMap((step) =>
      isWrite(step) && step.way === "in-place" && step.before!.links > 1 && step.before!.origin ||
      []
    );
    const byInode = (a: string, b: string) => this.#idOf(a)!.localeCompare(this.#idOf(b)!);
    for (const location of [...[...directories].sort(), ...files.sort(byInode)]) {
      if (this.#held.size < MAX_LOCKS) await this.#hold(location, "exclusive");
    }
  }

  release(): void {
    for (const held of this.#held.values()) held.release();
    this.#held.clear();
    this.isHeld = false;
  }

  async #hold(location: string, kind: "shared" | "exclusive"): Promise<boolean> {
    const id = this.#idOf(location);
    if (id === undefined || this.#held.has(id)) return false;
    const held = await lock(location, kind, { milliseconds: LOCK_WAIT_MS, signal: this.signal });
    if (held) this.#held.set(id, held);
    return held !== undefined;
  }

  #idOf(location: string): string | undefined {
    return this.tree.entry(location)?.id;
  }
}
