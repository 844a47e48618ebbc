import { type Entry, type FileSystem, SystemError } from "../../fs/file_system.ts";
import { append } from "../../text/lists.ts";
import { sameBytes } from "../../text/utf8.ts";
import type { Observation, Step } from "../step.ts";

/** What should be on disk: what planning saw, and then the effects of the steps so far. */
export class Expectations {
  #known: Map<string, Observation>;
  /** The locations that have, or once had, each file that has several names. */
  #names = new Map<string, string[]>();

  constructor(private readonly fs: FileSystem, observed: ReadonlyMap<string, Observation>) {
    this.#known = new Map(observed);
    for (const [location, { entry }] of observed) this.#index(location, entry);
  }

  at(location: string): Observation {
    return this.#known.get(location) ?? {};
  }

  /** Whether an entry is another one now, or has another mode, size or time. */
  looksChanged(location: string): boolean {
    const [old, now] = [this.at(location).entry, this.fs.stat(location)];
    if (!old || !now) return old !== now;
    if (old.type !== now.type || old.id !== now.id || old.mode !== now.mode) return true;
    if (now.type === "directory") return false;
    return old.size !== now.size || old.modified !== now.modified || old.target !== now.target;
  }

  /** Also finds new content under the old size and time, if the old content was read. */
  hasChanged(location: string): boolean {
    const { bytes } = this.at(location);
    return this.looksChanged(location) ||
      (bytes !== undefined && !sameBytes(bytes, this.fs.read(location)));
  }

  /** Verifies that a step took effect, and expects its result from now on. */
  confirm(step: Step): void {
    const { location, after } = step;
    const entry = this.fs.stat(location);
    verify(entry?.type === after?.type);
    if (entry?.type === "regular-file") verify(entry.size === after!.size);
    if (step.kind === "rename") {
      verify(this.fs.stat(step.source) === undefined);
      this.#known.set(step.source, {});
    }
    const twins = entry && this.#names.get(entry.id) || [];
    for (const name of [location, ...twins.filter((at) => this.at(at).entry?.id === entry!.id)]) {
      this.#known.set(name, { entry, bytes: after?.bytes });
    }
    this.#index(location, entry);
  }

  #index(location: string, entry?: Entry): void {
    if (entry?.type !== "regular-file" || entry.links === 1) return;
    if (!this.#names.get(entry.id)?.includes(location)) append(this.#names, entry.id, location);
  }
}

function verify(holds: boolean): void {
  if (!holds) throw new SystemError("", "the result on disk is not the requested one");
}
