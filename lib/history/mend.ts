// Puts right what a killed process has left. Its edit was never reported as done, so it is rolled
// back, unless every path shows that it got to the end.
import { dirname, join } from "node:path";
import { execute } from "../change/execute.ts";
import type { Locks } from "../change/locks.ts";
import { Overlay } from "../change/overlay.ts";
import type { Plan } from "../change/plan.ts";
import { residueOf } from "../change/residue.ts";
import { describeTreeFault, treeFaultOf } from "../change/tree_fault.ts";
import { Cancellation } from "../fs/cancellation.ts";
import { failureOf } from "../fs/file_system.ts";
import { isWithin } from "../fs/resolver.ts";
import { tagOf } from "../fs/temporary_names.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { take } from "../text/lists.ts";
import type { Note } from "../answer/note.ts";
import { type EditRecord, editsOf, enterInLog } from "./journal.ts";
import { markEnded, openTags } from "./open_edits.ts";
import { restoration, reversed } from "./restore.ts";
import type { Store } from "./store.ts";
import { isInState, isRead, isSameState, stateAt, type Transition } from "./transitions.ts";

const PAGE_BYTES = 4096;

interface Remedy extends Plan {
  isRollback: boolean;
  /** The paths that are left as they are, and why. */
  left: string[];
}

/** The caller holds the `locks`, and so knows that the edit's own process is dead. */
export async function mend(
  record: EditRecord,
  store: Store,
  tree: WorkTree,
  locks: Locks,
): Promise<{ note?: Note; isRolledBack?: boolean }> {
  const { tag, time, transitions } = record;
  // It was killed at the very end, when only its mark was left to remove.
  if (take(editsOf(store, record.root), 1)[0]?.tag === tag) {
    markEnded(store, tag);
    return {};
  }
  const subject = `an edit of ${new Date(time).toISOString()} was interrupted`;
  const unmended = (cause: string): { note?: Note } =>
    transitions.some(({ location }) => isWithin(location, tree.root))
      ? { note: { kind: "edit-torn", message: `${subject}, and is not mended: ${cause}` } }
      : {};

  let remedy: Remedy;
  try {
    remedy = remedyFor(record, store, tree);
  } catch (error) {
    return unmended(describeTreeFault(treeFaultOf(error), tree));
  }
  if (locks.widenFor(remedy.batches.flatMap(({ steps }) => steps))) {
    await locks.take();
    return openTags(store).includes(tag) ? mend(record, store, tree, locks) : {};
  }
  const options = { cancellation: new Cancellation(), checksDrift: true, tag };
  const { breakdown } = await execute(remedy, options);
  tree.refresh();
  if (breakdown) return unmended(residueOf(breakdown, tree).lines.join(" "));
  if (!remedy.isRollback) await store.write((draft) => enterInLog(draft, record));
  markEnded(store, tag);
  const outcome = remedy.isRollback
    ? "has been rolled back"
    : "is complete, and has been tidied up";
  const left = remedy.left.length > 0 ? `; left alone: ${remedy.left.join(", ")}` : "";
  const note: Note = { kind: "edit-mended", message: `${subject}, and ${outcome}${left}` };
  return { note, isRolledBack: remedy.isRollback };
}

function remedyFor(record: EditRecord, store: Store, tree: WorkTree): Remedy {
  const progress = record.transitions.map((one) => progressOf(one, store, tree));
  const isRollback = progress.includes("not-begun") || progress.includes("under-way");
  const temporaries = temporariesOf(record, tree);
  const byInode = new Map(temporaries.map((one) => [tree.entry(one.location)?.id, one]));
  const left: string[] = [];
  const back: Transition[] = [];
  const waysBack = reversed(record.transitions);
  for (const [i, { location, before, after, inode, inPlace }] of record.transitions.entries()) {
    if (progress[i] === "foreign") left.push(`${tree.display(location)} (changed since)`);
    if (!isRollback || progress[i] === "foreign" || progress[i] === "not-begun") continue;
    const now = progress[i] === "done" ? after : stateAt(tree, location);
    // A backup is the old file itself, with its hard links and attributes.
    const backup = inPlace ? undefined : byInode.get(inode);
    const isBackup = backup && isInState(tree, backup.location, before);
    if (isBackup) backup.before = before;
    back.push({ ...waysBack[i], before: now, from: isBackup ? backup.location : waysBack[i].from });
  }

  const present = new Map([...back, ...temporaries].map((one) => [one.location, one.before]));
  const stranded = new Set<string | undefined>();
  for (const { location, from, after } of back) {
    const isAtHand = !after?.version || isSameState(present.get(from!), after);
    if (isAtHand || store.content(after.version!)) continue;
    left.push(`${tree.display(location)} (its old content was not kept)`);
    // If it was moved too, the only copy is the one where it went.
    stranded.add(location).add(from);
  }
  const goals = [...back, ...temporaries].filter(({ location }) => !stranded.has(location));
  const overlay = new Overlay(tree, "part", {});
  return {
    overlay,
    batches: restoration(goals, overlay, store),
    onFailure: "stop",
    isRollback,
    left,
  };
}

type Progress = "not-begun" | "under-way" | "done" | "foreign";

function progressOf(transition: Transition, store: Store, tree: WorkTree): Progress {
  const { location, before, after, between = [] } = transition;
  // A parent that has become a symlink would lead the write somewhere else.
  if (tree.resolver.locate(location) !== location) return "foreign";
  if (isInState(tree, location, after)) return "done";
  if (isInState(tree, location, before)) return "not-begun";
  const isOurs = between.some((state) => isInState(tree, location, state)) ||
    (transition.inPlace && isHalfWritten(transition, store, tree));
  return isOurs ? "under-way" : "foreign";
}

/**
 * A write in place that is cut short leaves whole pages of the new content, or all of it, on top of
 * the old.
 */
function isHalfWritten(
  { location, before, after }: Transition,
  store: Store,
  tree: WorkTree,
): boolean {
  const [old, fresh] = [before, after].map((state) =>
    state?.version && store.content(state.version)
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
function temporariesOf({ tag, transitions }: EditRecord, tree: WorkTree): Transition[] {
  const directories = new Set(transitions.map(({ location }) => dirname(location)));
  return [...directories].flatMap((directory) => {
    let names: string[] = [];
    failureOf(() => names = tree.fs.list(directory));
    return names.filter((name) => tagOf(name) === tag).map((name) => join(directory, name))
      .map((location) => ({ location, before: stateAt(tree, location, false) }));
  });
}
