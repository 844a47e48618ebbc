import { asSystemError, type Entry, failureOf, type FileSystem } from "./file_system.ts";
import { inspect, type Observation } from "./inspect.ts";
import { type Attributes, Staging } from "./staging.ts";

/** What one location is to become. With no `content` it is removed. */
export interface Operation {
  location: string;
  before: Observation;
  content?: { bytes: Uint8Array; attributes: Attributes } | { source: string; entry: Entry };
}

/** A path that a failed commit did not leave as it was. */
export interface Residue {
  location: string;
  state: "changed" | "created" | "removed" | "not-verified" | "temporary" | "directory" | "backup";
  /** For a backup, the location whose old content it holds. */
  original?: string;
}

export interface CommitFailure {
  /** After "cleanup", every operation has taken effect. */
  phase: "staging" | "commit" | "cleanup";
  cause?: { location: string; reason: string };
  /** Empty only if inspection found the whole tree as it was. */
  residue: Residue[];
}

interface Step extends Operation {
  staged?: string;
  backup?: string;
  attempted?: boolean;
}

/**
 * Applies all operations, or rolls back. `directories` are made first, in order. A replaced file is
 * never absent or torn, and nothing is removed until everything new is in place.
 */
export function commit(
  fs: FileSystem,
  directories: readonly string[],
  operations: readonly Operation[],
): CommitFailure | undefined {
  const staging = new Staging(fs);
  const steps: Step[] = operations.map((operation) => ({ ...operation }))
    .sort((a, b) => Number(!a.content) - Number(!b.content));
  const made: string[] = [];
  let phase: CommitFailure["phase"] = "staging";
  let location = "";
  try {
    for (location of directories) {
      made.unshift(location);
      fs.makeDirectory(location);
    }
    for (const step of steps) {
      location = step.location;
      stage(staging, step);
    }
    phase = "commit";
    for (const step of steps) {
      location = step.location;
      step.attempted = true;
      if (step.staged) staging.install(step.staged, location);
      else fs.rename(location, step.backup!);
    }
  } catch (error) {
    const cause = { location, reason: asSystemError(error).message };
    return { phase, cause, residue: rollBack(fs, staging, steps, made) };
  }
  const leftovers = temporaries(staging);
  if (leftovers.length === 0) return undefined;
  return { phase: "cleanup", residue: [...steps.flatMap((s) => residueOf(fs, s)), ...leftovers] };
}

function stage(staging: Staging, step: Step): void {
  const { location, content, before } = step;
  if (!content) {
    step.backup = staging.reserve(location);
    return;
  }
  step.staged = "bytes" in content
    ? staging.write(location, content.bytes, content.attributes).path
    : staging.clone(location, content.source, content.entry);
  if (before.entry) step.backup = staging.clone(location, location, before.entry);
}

function rollBack(fs: FileSystem, staging: Staging, steps: Step[], made: string[]): Residue[] {
  const residue: Residue[] = [];
  for (const step of steps.filter((step) => step.attempted).reverse()) {
    const { location, backup } = step;
    if (residueOf(fs, step).length === 0) continue;
    const failed = failureOf(() => backup ? fs.rename(backup, location) : fs.remove(location));
    const left = residueOf(fs, step);
    residue.unshift(...left);
    if (failed && backup && left.length > 0 && inspect(fs, backup, {}).state !== "absent") {
      staging.keep(backup);
      residue.push({ location: backup, state: "backup", original: location });
    }
  }
  residue.push(...temporaries(staging));
  for (const location of made) {
    failureOf(() => fs.remove(location));
    const { state } = inspect(fs, location, {});
    if (state === "absent") continue;
    residue.push({ location, state: state === "not-verified" ? state : "directory" });
  }
  return residue;
}

function temporaries(staging: Staging): Residue[] {
  return staging.cleanUp().map((location) => ({ location, state: "temporary" }));
}

function residueOf(fs: FileSystem, { location, before }: Step): Residue[] {
  const { state, entry, changed } = inspect(fs, location, before);
  if (changed === undefined) return [{ location, state: "not-verified" }];
  // A backup made by copying comes back as another inode, which is as good as the first.
  const restored = state === "different-entry" && before.bytes &&
    entry?.mode === before.entry?.mode;
  if (!changed || restored) return [];
  return [{ location, state: !entry ? "removed" : before.entry ? "changed" : "created" }];
}
