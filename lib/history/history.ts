// What hpatch has shown and changed, kept for all of one user's runs. A `History` finds the `Store`,
// and lends each call a `Recorder`. That writes two things: a timeline of `Sighting`s for each file,
// by which `Recall` proves or refuses a row, and a journal of each edit's `Transition`s, from which
// `restoration` plans an undo, a redo or the mending of a crash.
import { join } from "node:path";
import { failureOf } from "../fs/file_system.ts";
import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { SEGMENT_NAMES } from "./place.ts";
import { Recorder } from "./recorder.ts";
import { Store } from "./store.ts";

const MAX_OWN_EDITS = 10_000;

export class History {
  /** The tags of the latest edits that were made through this object. */
  readonly ownEdits = new Set<string>();
  /** The store, or why there is none, once `holdOpen` has settled that for good. */
  #held?: Store | string;

  /** The store lies in the first of the `places` that will do. */
  constructor(
    private readonly places: readonly string[],
    private readonly mode: "on" | "off" | "without-content" = "on",
  ) {}

  /** No edit may write in a store, even one that this run does not use. */
  get offLimits(): string[] {
    return this.places.flatMap((
      place,
    ) => [place, ...SEGMENT_NAMES.map((name) => join(place, name))]);
  }

  /** Opens the store for the life of a process that is about to give up write access. */
  holdOpen(): void {
    this.#held = this.#open();
  }

  close(): void {
    if (this.#held instanceof Store) this.#held.close();
  }

  /** Lends `use` a way to the store, which throws a `RequestError` if there is none. */
  async withStore<T>(use: (store: () => Store) => T | Promise<T>): Promise<T> {
    let store: Store | string | undefined;
    try {
      return await use(() => {
        store ??= this.#held ? this.#reloaded(this.#held) : this.#open();
        if (typeof store === "string") throw new RequestError(store);
        return store;
      });
    } finally {
      if (store instanceof Store && !this.#held) store.close();
    }
  }

  /** Lends `use` a recorder, or none if there is no usable store. */
  record<T>(tree: WorkTree, use: (recorder?: Recorder) => Promise<T>): Promise<T> {
    return this.withStore((open) => {
      let store: Store;
      try {
        store = open();
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        return use();
      }
      return use(new Recorder(store, tree, (tag) => this.#own(tag)));
    });
  }

  #own(tag: string): void {
    const { ownEdits } = this;
    if (ownEdits.add(tag).size > MAX_OWN_EDITS) ownEdits.delete(ownEdits.values().next().value!);
  }

  #reloaded(store: Store | string): Store | string {
    const error = typeof store === "string" ? undefined : failureOf(() => store.reload());
    return error ? `the history cannot be used: ${error.message}` : store;
  }

  #open(): Store | string {
    if (this.mode === "off") return "the history is turned off";
    const causes: string[] = [];
    for (const place of this.places) {
      let store: Store | undefined;
      const error = failureOf(() => store = new Store(place, { keepsContent: this.mode === "on" }));
      if (store) return store;
      causes.push(`${place}: ${error!.message}`);
    }
    return `the history cannot be used: ${
      causes.join("; ") || "it has no place; set HPATCH_STATE_DIR"
    }`;
  }
}
