import type { Note } from "../../answer/note.ts";
import { execute, type ExecuteOptions, type Execution } from "../../change/write/execute.ts";
import type { Proposal } from "../../change/plan.ts";
import { disk } from "../../fs/disk.ts";
import { failureOf, ifPossible } from "../../fs/file_system.ts";
import { newEditId } from "../../fs/temporary_names.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import type { Folder } from "../folder.ts";
import { markEnded, markUnkept, openMarkOf, unkeptNote } from "../store/marks.ts";
import type { Store } from "../store/store.ts";
import { Effect } from "./effect.ts";
import { type Edit, enterInLog, putEdit } from "./journal.ts";
import { summarize } from "./summary.ts";
import { TrailWriter } from "./trail.ts";
import { isChange, isInState, isSameState, type State, type Transition } from "./transitions.ts";

/** What the history adds to the answer of an edit. */
export interface Receipt {
  /** Its number in the log. */
  edit?: number;
  notes: Note[];
}

/** Carries out one edit and writes it down: what it is about to do, and then what came of that. */
export class Recording {
  readonly id = newEditId();
  readonly effect: Effect;
  /** Whether the record and the images are in the store. */
  isRecorded = false;
  /** Whether the whole plan has been carried out. */
  isWhole = false;
  #edit: Edit;
  #fsync?: boolean;

  constructor(
    private readonly store: Store,
    private readonly proposal: Proposal<unknown>,
    { folders, locked }: { folders: Folder[]; locked: string },
  ) {
    this.effect = new Effect(proposal, store.edits.room);
    const [{ reverses }, isUnkept] = [proposal, this.effect.whyUnkept ? true as const : undefined];
    this.#edit = { id: this.id, time: Date.now(), folders, locked, reverses, isUnkept };
  }

  async execute(options: ExecuteOptions): Promise<Execution> {
    const { store, proposal, effect: { transitions, images } } = this;
    const [edit, fsync] = [this.#edit, this.#fsync = options.fsync];
    // An undo that finds nothing left to do still has to be marked as done.
    if (transitions.length > 0 || edit.reverses) {
      const write = () =>
        store.edits.write((draft) => putEdit(draft, edit, transitions, images.values()), fsync);
      this.isRecorded = await store.locked(write) ?? false;
    }
    const trail = this.isRecorded
      ? new TrailWriter(openMarkOf(store.directory, edit.id), transitions, fsync)
      : undefined;
    try {
      if (trail && fsync) failureOf(() => disk.sync(store.directory));
      const fs = trail?.over(proposal.overlay.tree.fs);
      const execution = await execute(proposal, { ...options, fs, editId: edit.id });
      this.isWhole = execution.finished === proposal.batches.length;
      return execution;
    } finally {
      trail?.close();
    }
  }

  /** `alsoWrite` is called under the same lock, if that is to be had. */
  async end(alsoWrite?: () => void): Promise<Receipt> {
    const { store, effect } = this;
    const transitions = this.#asFound();
    const counts = this.#edit.reverses ? this.isWhole : transitions.some(isChange);
    let logged: Pick<Receipt, "edit"> | undefined;
    if (alsoWrite || (counts && this.isRecorded)) {
      await store.locked(() => {
        if (counts && this.isRecorded) logged = this.#log(transitions);
        alsoWrite?.();
      });
    }
    if (counts && !logged) markUnkept(store.directory);
    if (this.isRecorded) markEnded(store.directory, this.id, this.#fsync);
    const cause = logged ? effect.whyUnkept : "it could not be written to the history";
    return { ...logged, notes: counts && cause ? [unkeptNote(cause)] : [] };
  }

  #log(transitions: readonly Transition[]): Pick<Receipt, "edit"> | undefined {
    const { effect } = this;
    const files = this.#edit.reverses ? [] : summarize(transitions, {
      tree: this.proposal.overlay.tree,
      image: (version) => effect.images.get(version),
      linesKept: (location) => this.isWhole ? effect.descentOf(location)?.lines : undefined,
    });
    let edit: number | undefined;
    const isWritten = this.store.edits.write((draft) => {
      if (transitions !== effect.transitions) putEdit(draft, this.#edit, transitions);
      edit = enterInLog(draft, this.#edit, files);
    }, this.#fsync);
    return isWritten ? { edit } : undefined;
  }

  /** The disk has the last word on an edit that stopped halfway, and on the mode of a new file. */
  #asFound(): readonly Transition[] {
    const { isWhole, effect: { transitions } } = this;
    const lacksMode = ({ after }: Transition) =>
      after?.type === "regular-file" && after.mode === undefined;
    if (isWhole && !transitions.some(lacksMode)) return transitions;
    const { tree } = this.proposal.overlay;
    tree.refresh();
    return transitions.map((one) => {
      const find = () =>
        !isWhole
          ? { after: stateLeftBy(one, tree) }
          : lacksMode(one) && { after: { ...one.after!, mode: tree.entry(one.location)?.mode } };
      const { after } = ifPossible(find) || one;
      return { ...one, after, from: isSameState(after, one.after) ? one.from : undefined };
    });
  }
}

/** A state that the edit did not plan is another writer's doing, and none of the edit's business. */
function stateLeftBy(transition: Transition, tree: WorkTree): State | undefined {
  const { location, before, after, between = [] } = transition;
  const planned = [after, ...between].filter((state) => isInState(tree, location, state));
  return planned.length > 0 ? planned[0] ?? undefined : before;
}
