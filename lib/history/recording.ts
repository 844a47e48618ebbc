import type { Note } from "../answer/note.ts";
import type { Printed } from "../answer/printed.ts";
import type { Execution } from "../change/execute.ts";
import type { Proposal } from "../change/plan.ts";
import { failureOf } from "../fs/file_system.ts";
import { newEditId } from "../fs/temporary_names.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { Effect } from "./effect.ts";
import { type EditRecord, enterInLog, putRecord } from "./journal.ts";
import { markEnded, markOpen } from "./open_edits.ts";
import { noteEdit } from "./sightings.ts";
import type { Store } from "./store.ts";
import { isChange, isInState, isSameState, type State, type Transition } from "./transitions.ts";

/** Writes one edit down: what it is about to do, and then what came of that. */
export class Recording {
  readonly tag = newEditId();
  #effect: Effect;
  #record: EditRecord;
  #isRecorded = false;

  /** `locked` is the directory whose lock the edit holds. */
  constructor(
    private readonly store: Store,
    private readonly proposal: Proposal<unknown>,
    locked: string,
    private readonly fsync?: boolean,
  ) {
    const { overlay: { tree }, reverses } = proposal;
    const { transitions } = this.#effect = new Effect(proposal, store.room);
    const lock = { directory: locked, id: tree.entry(locked)?.id };
    this.#record = {
      tag: this.tag,
      time: Date.now(),
      root: tree.root,
      lock,
      transitions,
      reverses,
    };
  }

  async begin(): Promise<void> {
    const { store, fsync } = this;
    // An undo that finds nothing left to do still has to be marked as done.
    if (this.#record.transitions.length === 0 && !this.#record.reverses) return;
    this.#isRecorded = await store.write((draft) => {
      for (const content of this.#effect.contents) draft.keep(content);
      putRecord(draft, this.#record);
    }, { fsync });
    if (this.#isRecorded) markOpen(store, this.tag, fsync);
  }

  /** Gives a note if the edit has changed files and cannot be undone. */
  async end({ finished }: Execution, printed: readonly Printed[]): Promise<Note[]> {
    const { store, fsync } = this;
    const isWhole = finished === this.proposal.batches.length;
    const record = this.#asFound(isWhole);
    const counts = record.reverses ? isWhole : record.transitions.some(isChange);
    const isWritten = (counts || printed.length > 0) && await store.write((draft) => {
      noteEdit(draft, { printed, effect: isWhole ? this.#effect : undefined });
      if (!counts || !this.#isRecorded) return;
      if (record !== this.#record) putRecord(draft, record);
      enterInLog(draft, record);
    }, { hasRows: true, fsync });
    if (this.#isRecorded) markEnded(store, this.tag, fsync);

    const isLogged = this.#isRecorded && isWritten;
    if (!counts || (isLogged && !this.#effect.isTooLarge)) return [];
    const cause = isLogged ? "is too large for the history" : "could not be written to the history";
    return [{ kind: "edit-not-kept", message: `the edit ${cause}, and cannot be undone` }];
  }

  /** The disk has the last word on an edit that stopped halfway, and on the mode of a new file. */
  #asFound(isWhole: boolean): EditRecord {
    const record = this.#record;
    const lacksMode = ({ after }: Transition) =>
      after?.type === "regular-file" && after.mode === undefined;
    if (isWhole && !record.transitions.some(lacksMode)) return record;
    const { tree } = this.proposal.overlay;
    tree.refresh();
    const transitions = record.transitions.map((one) => {
      let { after } = one;
      failureOf(() => {
        if (!isWhole) after = stateLeftBy(one, tree);
        else if (lacksMode(one)) after = { ...after!, mode: tree.entry(one.location)?.mode };
      });
      return { ...one, after, from: isSameState(after, one.after) ? one.from : undefined };
    });
    return { ...record, transitions };
  }
}

/** A state that the edit did not plan is another writer's doing, and none of the edit's business. */
function stateLeftBy(transition: Transition, tree: WorkTree): State | undefined {
  const { location, before, after, between = [] } = transition;
  const planned = [after, ...between].filter((state) => isInState(tree, location, state));
  return planned.length > 0 ? planned[0] ?? undefined : before;
}
