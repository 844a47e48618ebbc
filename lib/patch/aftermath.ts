import { inspect, type Inspection } from "../fs/inspect.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { replacement } from "./effects.ts";
import type { Expectations } from "./expectations.ts";
import type { Place, Step } from "./plan.ts";
import type {
  ChangedPath,
  FinalPathState,
  InstructionEffect,
  InstructionError,
  PatchResult,
} from "./result.ts";

/** What an instruction that failed on the disk has left there. */
export interface Aftermath {
  error: InstructionError;
  effects: InstructionEffect[];
  finalStates: FinalPathState[];
  changed: ChangedPath[];
  tree: PatchResult["tree"];
}

interface Attempt {
  steps: readonly Step[];
  done: readonly Step[];
  leftovers: readonly string[];
  error: InstructionError;
}

/**
 * Inspects every path of a failed instruction. What is found outranks the record of finished
 * steps, which speaks only for a path that can no longer be inspected.
 */
export function inspectAftermath(
  tree: WorkTree,
  expected: Expectations,
  { steps, done, leftovers, error }: Attempt,
): Aftermath {
  const survey = new Survey(tree, expected, error);
  const directories = steps.filter(({ kind }) => kind === "make-directory");
  const arrival = steps.find(({ kind }) => kind !== "make-directory" && kind !== "remove");
  const removal = steps.find(({ kind }) => kind === "remove");

  for (const step of directories) survey.directory(step.place, done.includes(step));
  const arrived = arrival && survey.destination(arrival, done.includes(arrival));
  const source = arrival?.kind === "rename" ? arrival.source : removal?.place;
  if (source) survey.source(source, done.includes(removal ?? arrival!), arrival, arrived);
  for (const location of leftovers) {
    survey.confirm({ kind: "temporary-remains", path: tree.display(location) });
  }
  return survey.aftermath;
}

class Survey {
  readonly aftermath: Aftermath;

  constructor(
    private readonly tree: WorkTree,
    private readonly expected: Expectations,
    error: InstructionError,
  ) {
    this.aftermath = { error, effects: [], finalStates: [], changed: [], tree: "unchanged" };
  }

  directory(place: Place, isDone: boolean): void {
    const { entry, state } = inspect(this.tree.fs, place.location, {});
    if (state === "not-verified") this.#record(place, { state });
    if (entry || (isDone && state === "not-verified")) {
      this.confirm({ kind: "directory-created", path: place.path });
    }
  }

  /** Returns whether something new is there. */
  destination(step: Step, isDone: boolean): boolean {
    const { path, location } = step.place;
    const before = this.expected.at(location);
    const found = this.#inspect(step.place, "bytes" in step ? step.bytes : undefined);
    if (!(found.changed ?? isDone)) {
      // Nothing arrived. A rename between two links of one file has nothing to bring.
      return isDone && found.state === "unchanged";
    }
    if (found.state === "absent") {
      this.confirm({ kind: "previous-deleted", path }, "D");
      return false;
    }
    if (!before.entry) this.confirm({ kind: "created", path }, "A");
    else if (step.kind === "rewrite" || !found.entry) {
      this.confirm(isDone ? { kind: "updated", path } : undefined, "M", path);
    } else {
      const isFileOrLink = found.entry.type === "regular-file" || found.entry.type === "symlink";
      this.confirm(
        isFileOrLink ? replacement(path, before.entry, found.entry) : undefined,
        "M",
        path,
      );
    }
    return true;
  }

  source(place: Place, isDone: boolean, arrival?: Step, arrived?: boolean): void {
    const { path } = place;
    const { state, changed, entry } = this.#inspect(place);
    if (state === "unchanged" && arrival) {
      if (arrived || arrival.kind === "rename") {
        this.aftermath.effects.push({ kind: "source-remains", path });
      }
    } else if (changed ?? isDone) {
      this.confirm(entry ? undefined : { kind: "deleted", path }, entry ? "M" : "D", path);
    }
  }

  /** Records a change that is known to have happened. */
  confirm(effect?: InstructionEffect, action?: ChangedPath["action"], path = effect!.path): void {
    const { aftermath } = this;
    aftermath.tree = "changed";
    if (effect) aftermath.effects.push(effect);
    if (action) aftermath.changed.push({ action, path });
  }

  #inspect(place: Place, requested?: Uint8Array): Inspection {
    const before = this.expected.at(place.location);
    return this.#record(place, inspect(this.tree.fs, place.location, before, requested));
  }

  #record({ path }: Place, inspection: Inspection): Inspection {
    const { aftermath } = this;
    aftermath.finalStates.push({ path, state: inspection.state });
    if (inspection.state === "not-verified" && aftermath.tree === "unchanged") {
      aftermath.tree = "not-verified";
    }
    return inspection;
  }
}
