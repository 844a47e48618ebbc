// Puts right what a killed process has left, and enters that in the log.
import type { Note } from "../../answer/note.ts";
import { execute } from "../../change/write/execute.ts";
import type { Locks } from "../../change/write/locks.ts";
import { reportFailure } from "../../change/write/failure_report.ts";
import { describeTreeFault, treeFaultOf } from "../../change/overlay/tree_fault.ts";
import { Cancellation } from "../../fs/cancellation.ts";
import { isWithin } from "../../fs/resolver.ts";
import { newEditId } from "../../fs/temporary_names.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { markEnded, markUnkept, openEditIds, openMarkOf } from "../store/marks.ts";
import type { Draft } from "../store/ring.ts";
import type { Store } from "../store/store.ts";
import { type Edit, enterInLog, putEdit, reverseInLog } from "./journal.ts";
import { type Remedy, remedyFor, type TornEdit } from "./remedy.ts";
import { type Archive, reversed } from "./restore.ts";
import { type FileSummary, summarize } from "./summary.ts";
import { Surroundings } from "./surroundings.ts";
import { Trail } from "./trail.ts";
import { isRead, type Transition } from "./transitions.ts";

export interface Mending {
  note?: Note;
  isRolledBack?: boolean;
}

/** Whoever makes one holds the `locks`, and so knows that the edit's own process is dead. */
export class Mender {
  #here: Surroundings;
  #archive: Archive;

  /** With `isUndo`, the user has asked for the rollback, and it is logged as an undo. */
  constructor(
    private readonly store: Store,
    private readonly tree: WorkTree,
    private readonly locks: Locks,
    private readonly isUndo: boolean,
  ) {
    this.#here = new Surroundings(tree);
    this.#archive = { image: (version) => store.edits.image(version), linesBetween: () => [] };
  }

  async mend(edit: Edit): Promise<Mending> {
    const { store, tree, locks } = this;
    const transitions = this.#here.transitionsOf(store.edits, edit) ?? [];
    const torn = { edit, transitions, trail: new Trail(openMarkOf(store.directory, edit.id)) };
    const subject = `an edit of ${new Date(edit.time).toISOString()} was interrupted`;
    const unmended = (cause: string): Mending =>
      transitions.some(({ location }) => isWithin(location, tree.root))
        ? { note: { kind: "edit-torn", message: `${subject}, and is not mended: ${cause}` } }
        : {};
    if (transitions.length === 0 && !edit.reverses) return {};

    let remedy: Remedy;
    try {
      remedy = remedyFor(torn, this.#archive, tree);
    } catch (error) {
      return unmended(describeTreeFault(treeFaultOf(error), tree));
    }
    if (locks.widenFor(remedy.batches.flatMap(({ steps }) => steps))) {
      await locks.take();
      return openEditIds(store.directory).includes(edit.id) ? this.mend(edit) : {};
    }
    const { rollback, left } = remedy;
    const overwritten = (rollback ?? [])
      .flatMap(({ location, before }) => before && isRead(before) ? [tree.read(location)] : []);
    const options = { cancellation: new Cancellation(), checksDrift: true, editId: edit.id };
    const { writeFailure } = await execute(remedy, options);
    tree.refresh();
    if (writeFailure) return unmended(reportFailure(writeFailure, tree).lines.join(" "));

    const outcome = rollback
      ? `has been rolled back${await this.#logRollback(edit, rollback, overwritten)}`
      : `is complete, and has been tidied up${await this.#logCompletion(torn)}`;
    markEnded(store.directory, edit.id);
    const remark = left.length > 0 ? `; left alone: ${left.join(", ")}` : "";
    const message = `${subject}, and ${outcome}${remark}`;
    return { note: { kind: "edit-mended", message }, isRolledBack: rollback !== undefined };
  }

  #logCompletion({ edit, transitions }: TornEdit): Promise<string> {
    return this.#log((draft) => enterInLog(draft, edit, this.#summarize(transitions)));
  }

  /** The part that was done is logged too, so that undoing past both does not leave the tree torn. */
  async #logRollback(edit: Edit, rollback: Transition[], images: Uint8Array[]): Promise<string> {
    if (rollback.length === 0) return "";
    const { folders, root } = this.#here;
    const enter = (draft: Draft, id: string, kind: Edit["kind"], transitions: Transition[]) => {
      const entry = { id, time: Date.now(), folders, locked: this.locks.directory, kind };
      putEdit(draft, entry, transitions, images);
      return enterInLog(draft, entry, this.#summarize(transitions))!;
    };
    return await this.#log((draft) => {
      const part = enter(draft, edit.id, "interrupted", reversed(rollback));
      if (!this.isUndo) return enter(draft, newEditId(), "mend", rollback);
      reverseInLog(draft, root, { command: "undo", edit: part });
    });
  }

  /** Returns what the note says of it. */
  async #log(change: (draft: Draft) => number | undefined): Promise<string> {
    const { store } = this;
    let number: number | undefined;
    if (await store.locked(() => store.edits.write((draft) => number = change(draft)))) {
      return number === undefined ? "" : `, as edit ${number}`;
    }
    markUnkept(store.directory);
    return ", which could not be logged";
  }

  #summarize(transitions: readonly Transition[]): FileSummary[] {
    return summarize(transitions, { tree: this.tree, image: this.#archive.image });
  }
}
