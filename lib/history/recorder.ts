import type { Execution } from "../change/execute.ts";
import type { Locks } from "../change/locks.ts";
import type { Excerpt, Proposal } from "../change/plan.ts";
import { failureOf } from "../fs/file_system.ts";
import { lock, LockTimeout } from "../fs/lock.ts";
import { isWithin } from "../fs/resolver.ts";
import { newTag } from "../fs/temporary_names.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Baseline, RowHistory } from "../script/memories.ts";
import { lazily } from "../text/lazy.ts";
import { cached } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import type { Printed } from "../text/printed.ts";
import { Effect } from "./effect.ts";
import {
  type EditRecord,
  enterInLog,
  markEnded,
  markOpen,
  type OpenEdit,
  openEdits,
  putRecord,
} from "./journal.ts";
import { Recall } from "./recall.ts";
import { noteEdit, noteListing } from "./sightings.ts";
import type { Store } from "./store.ts";
import { isChange, isInState, isSameState, type State, type Transition } from "./transitions.ts";

const loadMending = lazily(() => import("./mend.ts"));

// An edit that is under way holds its lock. If that is not free by then, the edit is alive.
const PROBE_MS = 200;

/** What a caller was told: the parts that can show rows, and the whole if it was cut short. */
export interface Answer {
  excerpts: readonly Excerpt[];
  answer?: string;
}

/** An edit whose record has been written, and whose first write can follow. */
export interface Recording {
  tag: string;
  notes: Note[];
  end(execution: Execution, answer: Answer): Promise<void>;
}

/** One call's dealings with the store, in one tree. No failure of the store is passed on. */
export class Recorder implements RowHistory {
  #recalls = new Map<Uint8Array, Recall>();

  /** The tags of the edits that are logged go into `logged`. */
  constructor(
    private readonly store: Store,
    private readonly tree: WorkTree,
    private readonly logged: (tag: string) => void,
  ) {}

  recall: RowHistory["recall"] = (file: Baseline, rows, origin) => {
    const start = () => new Recall(this.store, file, this.tree.encoding);
    return cached(this.#recalls, file.bytes, start).of(rows, origin);
  };

  /** Call it once the locks are taken. It mends what killed processes have left under them. */
  async mend(locks: Locks): Promise<Note[]> {
    failureOf(() => this.store.reload());
    if (!locks.isHeld) return [];
    const notes: Note[] = [];
    for (const { tag } of this.#openEditsAround(locks.directory)) {
      notes.push(...await (await loadMending()).mend(tag, this.store, this.tree, locks));
    }
    return notes;
  }

  /** For a run that cannot write, and so cannot mend. */
  async warnOfTornEdits(): Promise<Note[]> {
    for (const { tag, directory } of this.#openEditsAround(this.tree.root)) {
      const held = await lock(directory, "shared", { milliseconds: PROBE_MS })
        .catch((error) => error instanceof LockTimeout ? undefined : Promise.reject(error));
      if (!held) continue;
      failureOf(() => this.store.reload());
      held.release();
      if (!openEdits(this.store).some((edit) => edit.tag === tag)) continue;
      const message = "an edit here was interrupted, so some files can be old and some new; " +
        "the next edit mends that first";
      return [{ kind: "edit-torn", message }];
    }
    return [];
  }

  async begin(proposal: Proposal<unknown>, locks: Locks, fsync?: boolean): Promise<Recording> {
    const { store, tree } = this;
    const effect = new Effect(proposal, store.room);
    const [tag, time, { directory }] = [newTag(), Date.now(), locks];
    const { transitions } = effect;
    const record: EditRecord = {
      tag,
      time,
      root: tree.root,
      transitions,
      reverses: proposal.reverses,
    };
    // An undo that finds nothing left to do still has to be marked as done.
    const isNews = transitions.length > 0 || record.reverses !== undefined;
    const isRecorded = isNews && await store.write((draft) => {
      for (const content of effect.contents) draft.keep(content);
      putRecord(draft, record);
      markOpen(draft, { tag, time, directory, directoryId: tree.entry(directory)?.id });
    }, { fsync });

    const end: Recording["end"] = async (execution, answer) => {
      const isWhole = execution.finished === proposal.batches.length;
      const actual = this.#asFound(record, isWhole);
      const isLogged = isRecorded &&
        (record.reverses ? isWhole : actual.transitions.some(isChange));
      if (!isRecorded && answer.excerpts.length === 0) return;
      await store.write((draft) => {
        noteEdit(draft, { ...answer, effect: isWhole ? effect : undefined });
        if (isLogged && actual !== record) putRecord(draft, actual);
        if (isLogged) enterInLog(draft, actual);
        if (isRecorded) markEnded(draft, tag);
      }, { supersedes: true, fsync });
      if (isLogged) this.logged(tag);
    };
    const message = "the edit is too large for the history, and cannot be undone";
    return { tag, end, notes: effect.isTooLarge ? [{ kind: "edit-not-kept", message }] : [] };
  }

  /** The rows of a refusal, or with its `proposal` those of a preview. */
  async noteAnswer(answer: Answer, proposal?: Proposal<unknown>): Promise<void> {
    if (answer.excerpts.length === 0) return;
    const effect = proposal && new Effect(proposal, this.store.room);
    await this.store.write((draft) => {
      for (const content of effect?.contents ?? []) draft.keep(content);
      noteEdit(draft, { ...answer, effect, isPreview: effect && true });
    }, { supersedes: true });
  }

  async noteListing(printed: readonly Printed[]): Promise<void> {
    if (printed.length === 0) return;
    await this.store.write((draft) => noteListing(draft, printed), { supersedes: true });
  }

  /** The disk has the last word on an edit that stopped halfway, and on the mode of a new file. */
  #asFound(record: EditRecord, isWhole: boolean): EditRecord {
    const lacksMode = ({ after }: Transition) =>
      after?.type === "regular-file" && after.mode === undefined;
    if (isWhole && !record.transitions.some(lacksMode)) return record;
    const { tree } = this;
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

  #openEditsAround(directory: string): OpenEdit[] {
    return openEdits(this.store).filter((edit) => {
      let isHere = false;
      if (isWithin(edit.directory, directory) || isWithin(directory, edit.directory)) {
        failureOf(() => isHere = this.tree.entry(edit.directory)?.id === edit.directoryId);
      }
      return isHere;
    });
  }
}

/** A state that the edit did not plan is another writer's doing, and none of the edit's business. */
function stateLeftBy(transition: Transition, tree: WorkTree): State | undefined {
  const { location, before, after, between = [] } = transition;
  const planned = [after, ...between].filter((state) => isInState(tree, location, state));
  return planned.length > 0 ? planned[0] ?? undefined : before;
}
