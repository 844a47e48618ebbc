// Plans the mending of an interrupted edit. It was never reported as done, so it is rolled back,
// unless every path shows that it got to the end.
import { dirname, join } from "node:path";
import type { Plan } from "../../change/write/execute.ts";
import { Overlay } from "../../change/overlay/overlay.ts";
import { ifPossible } from "../../fs/file_system.ts";
import { editIdOf } from "../../fs/temporary_names.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import type { Edit } from "./journal.ts";
import { type Archive, restoration, reversed } from "./restore.ts";
import type { Trail } from "./trail.ts";
import {
  cutOffIn,
  entryAt,
  isChange,
  isInState,
  isRead,
  isSameState,
  stateAt,
  type Transition,
} from "./transitions.ts";

const PAGE_BYTES = 4096;

export interface TornEdit {
  edit: Edit;
  transitions: readonly Transition[];
  trail: Trail;
}

export interface Remedy extends Plan {
  /** What it does to the user's files. Absent if the edit is complete. */
  rollback?: Transition[];
  /** The paths that are left as they are, and why. */
  left: string[];
}

/** Someone else has changed the path, after the edit had `passed` it or while it was `ahead`. */
type Progress = "not-begun" | "under-way" | "done" | "theirs-passed" | "theirs-ahead";

export function remedyFor(torn: TornEdit, archive: Archive, tree: WorkTree): Remedy {
  const { transitions } = torn;
  const isCutOff = cutOffIn(tree, transitions);
  const progress = transitions.map(({ location }, index) =>
    isCutOff(location) ? theirsAt(torn, index) : progressOf(torn, index, archive, tree)
  );
  const isComplete = progress.every((one) => one === "done" || one === "theirs-passed");
  const left = transitions.filter((_, index) => progress[index].startsWith("theirs"))
    .map(({ location }) => `${tree.display(location)} (changed since)`);

  const temporaries = temporariesOf(torn, tree);
  const byInode = new Map(temporaries.map((one) => [tree.entry(one.location)?.id, one]));
  const back = reversed(transitions).flatMap((way, index): Transition[] => {
    if (isComplete || !["done", "under-way"].includes(progress[index])) return [];
    const { location, before, inode, inPlace } = transitions[index];
    // A backup is the old file itself, with its hard links and attributes.
    const backup = inPlace ? undefined : byInode.get(inode);
    const isBackup = backup && isInState(tree, backup.location, before);
    if (isBackup) backup.before = before;
    const now = stateAt(tree, location, way.before ? isRead(way.before) : true);
    return [{ ...way, before: now, from: isBackup ? backup.location : way.from }];
  });

  const present = new Map([...back, ...temporaries].map((one) => [one.location, one.before]));
  const stranded = new Set<string | undefined>();
  for (const { location, from, after } of back) {
    const isAtHand = !after?.version || isSameState(present.get(from!), after);
    if (isAtHand || archive.image(after.version!)) continue;
    left.push(`${tree.display(location)} (its old content was not kept)`);
    // If it was moved too, the only copy is the one where it went.
    stranded.add(location).add(from);
  }
  const isFree = ({ location }: Transition) => !stranded.has(location);
  const overlay = new Overlay(tree, "part", {});
  const batches = restoration([...back, ...temporaries].filter(isFree), overlay, archive);
  const backups = new Set<string | undefined>(temporaries.map(({ location }) => location));
  const rollback = back.filter(isFree).filter(isChange)
    .map((one) => backups.has(one.from) ? { ...one, from: undefined } : one);
  return { overlay, batches, onFailure: "stop", rollback: isComplete ? undefined : rollback, left };
}

function progressOf(torn: TornEdit, index: number, archive: Archive, tree: WorkTree): Progress {
  const { edit, trail } = torn;
  const transition = torn.transitions[index];
  const { location, before, after, between = [], inPlace, inode } = transition;
  const entry = entryAt(tree, location);
  // Without a trail, all that tells is that a rename would have brought another inode.
  const isOurs = edit.isUntraced
    ? inPlace || !entry || entry.id !== inode || before?.version === after?.version
    : trail.accountsFor(index, entry);
  const isAsPlanned = isInState(tree, location, after);
  if (isAsPlanned && (isOurs || !isChange(transition))) return "done";
  if (isInState(tree, location, before)) return "not-begun";
  if (isAsPlanned) return "theirs-passed";
  const isUnderWay = between.some((state) => isInState(tree, location, state)) ||
    (inPlace && isHalfWritten(transition, archive, tree));
  return isOurs && isUnderWay ? "under-way" : theirsAt(torn, index);
}

function theirsAt({ edit, trail }: TornEdit, index: number): Progress {
  return edit.isUntraced || trail.hasReached(index) ? "theirs-passed" : "theirs-ahead";
}

/**
 * A write in place that is cut short leaves whole pages of the new content, or all of it, on top of
 * the old.
 */
function isHalfWritten(
  { location, before, after }: Transition,
  archive: Archive,
  tree: WorkTree,
): boolean {
  const [old, fresh] = [before, after].map((state) =>
    state?.version && archive.image(state.version)
  );
  const now = stateAt(tree, location);
  if (!old || !fresh || !now || !isRead(now)) return false;
  const bytes = tree.read(location);
  let written = 0;
  while (written < fresh.length && bytes[written] === fresh[written]) written++;
  if (written < fresh.length) written -= written % PAGE_BYTES;
  return bytes.length === Math.max(written, old.length) &&
    bytes.subarray(written).every((byte, i) => byte === old[written + i]);
}

/** Each as a transition to nothing. */
function temporariesOf({ edit, transitions }: TornEdit, tree: WorkTree): Transition[] {
  const directories = new Set(transitions.map(({ location }) => dirname(location)));
  return [...directories].flatMap((directory) => {
    if (entryAt(tree, directory)?.type !== "directory") return [];
    const names = ifPossible(() => tree.fs.list(directory)) ?? [];
    return names.filter((name) => editIdOf(name) === edit.id).map((name) => join(directory, name))
      .map((location) => ({ location, before: stateAt(tree, location, false) }));
  });
}
