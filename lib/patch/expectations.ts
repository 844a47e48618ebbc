import { type Entry, type FileSystem, SystemError } from "../fs/file_system.ts";
import { type Observation, sameBytes } from "../fs/inspect.ts";
import { append } from "../text/lists.ts";
import type { Step } from "./plan.ts";

/** What should be on disk: what validation saw, and then the patch's own effects. */
export class Expectations {
  /** The locations that have, or once had, each file that has several names. */
  #names = new Map<string, string[]>();

  constructor(private readonly fs: FileSystem, private readonly known: Map<string, Observation>) {
    for (const [location, { entry }] of known) this.#index(location, entry);
  }

  at(location: string): Observation {
    return this.known.get(location) ?? {};
  }

  /** Whether someone else has changed an entry. Throws if that cannot be told. */
  hasDrifted(location: string): boolean {
    const expected = this.at(location);
    const [old, now] = [expected.entry, this.fs.stat(location)];
    if (!old || !now) return old !== now;
    // Rewriting depends on how many names the file has now.
    expected.entry = { ...old, links: now.links };
    if (old.type !== now.type || old.id !== now.id || old.mode !== now.mode) return true;
    if (now.type === "directory") return false;
    if (old.size !== now.size || old.modified !== now.modified || old.target !== now.target) {
      return true;
    }
    return expected.bytes !== undefined && !sameBytes(expected.bytes, this.fs.read(location));
  }

  /** Verifies that finished steps took effect, and expects their results from now on. */
  confirm(steps: readonly Step[]): void {
    const updates = steps.flatMap((step) => this.#resultsOf(step));
    for (const [location, observation] of updates) {
      this.known.set(location, observation);
      this.#index(location, observation.entry);
    }
  }

  #resultsOf(step: Step): [string, Observation][] {
    const { location } = step.place;
    const entry = this.fs.stat(location);
    switch (step.kind) {
      case "make-directory":
      case "respell":
        verify(entry !== undefined);
        return step.kind === "respell" ? [] : [[location, { entry }]];
      case "remove":
        verify(entry === undefined);
        return [[location, {}]];
      case "rename": {
        const { entry: moved, bytes } = this.at(step.source.location);
        verify(entry?.type === moved!.type && entry.size === moved!.size);
        verify(this.fs.stat(step.source.location) === undefined);
        return [[location, { entry, bytes }], [step.source.location, {}]];
      }
      default: {
        verify(entry?.type === "regular-file" && entry.size === step.bytes.length);
        const isInPlace = step.kind === "rewrite" && this.at(location).entry?.id === entry!.id;
        const links = isInPlace ? this.#names.get(entry!.id) ?? [] : [];
        return [location, ...links.filter((name) => this.at(name).entry?.id === entry!.id)]
          .map((name) => [name, { entry, bytes: step.bytes }]);
      }
    }
  }

  #index(location: string, entry?: Entry): void {
    if (entry?.type !== "regular-file" || entry.links === 1) return;
    if (!this.#names.get(entry.id)?.includes(location)) append(this.#names, entry.id, location);
  }
}

function verify(holds: boolean): void {
  if (!holds) throw new SystemError("", "the result on disk is not the requested one");
}
