import { asSystemError, type Entry, failureOf, type FileSystem } from "../fs/file_system.ts";
import type { Observation } from "../fs/inspect.ts";
import type { Staging } from "../fs/staging.ts";
import type { Step } from "./plan.ts";

/** How a directory, a mount point or a sticky bit says that no rename will do. */
const RENAME_IMPOSSIBLE = ["EACCES", "EPERM", "EROFS", "EBUSY", "EXDEV"];

/** Carries out steps. Each throws a system error if it fails. */
export class StepRunner {
  constructor(
    private readonly fs: FileSystem,
    private readonly staging: Staging,
    private readonly observed: (location: string) => Observation,
  ) {}

  /** Returns the step that is still needed to finish this one, if any. */
  run(step: Step): Step | void {
    const { fs, staging } = this;
    const { location } = step.place;
    switch (step.kind) {
      case "make-directory":
        return fs.makeDirectory(location);
      case "create":
        return staging.install(staging.write(location, step.bytes, step.attributes).path, location);
      case "rewrite":
        return this.#rewrite(location, step.bytes);
      case "rename":
        if (this.#rename(step.source.location, location)) return;
        return { kind: "remove", place: step.source };
      case "respell":
        return fs.rename(step.from, step.to);
      case "remove":
        return fs.remove(location);
    }
  }

  #rewrite(location: string, bytes: Uint8Array): void {
    const { entry, bytes: previous } = this.observed(location);
    if (entry!.links === 1 && this.#replace(location, bytes, entry!)) return;
    const error = failureOf(() => this.fs.overwrite(location, bytes));
    if (!error) return;
    // A torn file is worse than either version of it.
    if (previous) failureOf(() => this.fs.overwrite(location, previous));
    throw error;
  }

  /** Returns false where a rename cannot do, having changed nothing. */
  #replace(location: string, bytes: Uint8Array, entry: Entry): boolean {
    try {
      const { path, ownerKept } = this.staging.write(location, bytes, entry);
      if (ownerKept) this.staging.install(path, location);
      return ownerKept;
    } catch (error) {
      if (RENAME_IMPOSSIBLE.includes(asSystemError(error).code)) return false;
      throw error;
    }
  }

  /** Returns false if the source is still there. */
  #rename(source: string, destination: string): boolean {
    const entry = this.observed(source).entry!;
    // Between two links of one file, the system's rename does nothing.
    if (entry.id === this.observed(destination).entry?.id) return false;
    const error = failureOf(() => this.fs.rename(source, destination));
    if (!error) return true;
    if (error.code !== "EXDEV") throw error;
    this.staging.install(this.staging.clone(destination, source, entry), destination);
    return false;
  }
}
