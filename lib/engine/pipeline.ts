// The one way in which an input becomes a change on disk. `runEdit` takes any `Dialect` through the
// same stages, and gives an `EditResult`. A `Workspace` adds what a host has: locks, a history and a
// session. The functions of release 0.1.0 run the same pipeline without them.
import { execute, type Execution } from "../change/execute.ts";
import { changesOf, hardLinkNotes } from "../change/file_changes.ts";
import { Locks } from "../change/locks.ts";
import type { Dialect, Outcome, Proposal, Setback, Translation } from "../change/plan.ts";
import { Cancellation } from "../fs/cancellation.ts";
import { disk } from "../fs/disk.ts";
import type { FileChange } from "../fs/file_change.ts";
import { asSystemError, type FileSystem } from "../fs/file_system.ts";
import { LockTimeout } from "../fs/lock.ts";
import { RequestError } from "../fs/request_error.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { inputFault } from "../text/limits.ts";
import { NOTHING_WRITTEN } from "../text/note.ts";
import type { EditOptions, EditResult } from "./result.ts";

const loadGitFormat = lazily(() => import("../output/git_diff.ts"));

/** What surrounds an edit. */
export interface Host {
  fs?: FileSystem;
  /** Keep other hpatch processes out while the edit is planned and written. */
  locks?: boolean;
  /** Refuse to overwrite what another program has changed since it was read. */
  checksDrift?: boolean;
  /** Heed a cancellation only until the first write. */
  finishesOnceBegun?: boolean;
}

export async function runEdit<Detail>(
  dialect: Dialect<Detail, EditOptions>,
  input: string,
  options: EditOptions,
  host: Host = {},
): Promise<EditResult<Detail>> {
  const decline = (setback: Setback) => resultOf(dialect.decline(input, setback, options));
  const fault = inputFault(input);
  if (fault) return decline({ kind: "unreadable", detail: fault });
  const { root = "." } = options;
  let tree: WorkTree;
  try {
    tree = new WorkTree(host.fs ?? disk, root, options.permissions);
  } catch (error) {
    return decline({ kind: "no-root", root, detail: asSystemError(error).message });
  }

  const writes = !options.dryRun && !options.translate;
  const locks = writes && host.locks ? new Locks(tree, options.signal) : undefined;
  let stage: "unreadable" | "untranslatable" = "unreadable";
  try {
    await locks?.take();
    const proposal = await propose(() => dialect.propose(input, tree, options), locks);
    if (!("conclude" in proposal)) return resultOf(proposal);
    if (writes) return await carryOut(proposal, options, host);
    stage = "untranslatable";
    return await preview(proposal, options);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return decline({
      kind: error instanceof LockTimeout ? "locked" : stage,
      detail: error.message,
    });
  } finally {
    locks?.release();
  }
}

/** A plan that reaches beyond the locks is made again under wider ones. */
async function propose<Detail>(
  attempt: () => Promise<Proposal<Detail> | Outcome<Detail>>,
  locks?: Locks,
): Promise<Proposal<Detail> | Outcome<Detail>> {
  for (;;) {
    const proposal = await attempt();
    const steps = "conclude" in proposal ? proposal.batches.flatMap(({ steps }) => steps) : [];
    if (!locks?.widenFor(steps)) return proposal;
    await locks.take();
  }
}

async function carryOut<Detail>(
  proposal: Proposal<Detail>,
  options: EditOptions,
  { checksDrift = false, finishesOnceBegun }: Host,
): Promise<EditResult<Detail>> {
  const changes = options.keepChanges ? changesByBatch(proposal) : undefined;
  const cancellation = new Cancellation(options.signal, proposal.overlay.tree.openedAt);
  const { fsync } = options;
  const execution = await execute(proposal, {
    cancellation,
    checksDrift,
    finishesOnceBegun,
    fsync,
  });
  const outcome = proposal.conclude(execution);
  const done = proposal.batches.slice(0, execution.finished).flatMap(({ steps }) => steps);
  return resultOf(outcome, {
    notes: [...outcome.notes, ...hardLinkNotes(done, proposal.overlay)],
    changes: changes?.slice(0, execution.finished).flat(),
  });
}

async function preview<Detail>(
  proposal: Proposal<Detail>,
  { translate, dryRun, keepChanges, signal }: EditOptions,
): Promise<EditResult<Detail>> {
  const changes = keepChanges || translate === "git" ? changesByBatch(proposal).flat() : undefined;
  const translated = translate && await translationOf(proposal, translate === "git" && changes);
  if (await new Cancellation(signal, proposal.overlay.tree.openedAt).requested()) {
    return resultOf(proposal.conclude({ finished: 0, stop: "cancelled" }));
  }
  const execution: Execution = { finished: proposal.batches.length, isPreview: true };
  const outcome = proposal.conclude(execution, translated);
  const notes = [...outcome.notes, ...dryRun && translate !== "git" ? [NOTHING_WRITTEN] : []];
  return resultOf(outcome, { notes, patch: translated?.patch, changes });
}

/** With `changes`, it is a diff for git. */
async function translationOf(
  proposal: Proposal<unknown>,
  changes: FileChange[] | false | undefined,
): Promise<Translation> {
  if (changes) return (await loadGitFormat()).gitDiff(changes);
  if (!proposal.toPatch) throw new RequestError("only a script can be translated to a patch");
  return proposal.toPatch();
}

function changesByBatch({ batches, overlay, label }: Proposal<unknown>): FileChange[][] {
  return batches.map(({ steps }, batch) =>
    changesOf(steps, overlay).map((change) => label?.(change, batch) ?? change)
  );
}

/** What the engine adds to an outcome goes into the dialect's account too. */
export function resultOf<Detail>(
  outcome: Outcome<Detail>,
  added: Partial<Pick<EditResult, "notes" | "patch" | "changes">> = {},
): EditResult<Detail> {
  const { succeeded, tree, text, changedPaths, notes, detail } = outcome;
  const known = Object.fromEntries(
    Object.entries(added).filter(([, value]) => value !== undefined),
  );
  return { succeeded, tree, text, changedPaths, notes, ...known, detail: { ...detail, ...known } };
}
