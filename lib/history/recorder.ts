import type { Note } from "../answer/note.ts";
import type { Printed } from "../answer/printed.ts";
import type { Baseline, FileHistory } from "../change/file_history.ts";
import type { Locks } from "../change/locks.ts";
import type { Proposal } from "../change/plan.ts";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { tryLock } from "../fs/lock.ts";
import { isWithin } from "../fs/resolver.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { cached, groupBy } from "../text/lists.ts";
import { Effect } from "./effect.ts";
import { type EditRecord, recordOf } from "./journal.ts";
import { markEnded, openTags } from "./open_edits.ts";
import { Recall } from "./recall.ts";
import { Recording } from "./recording.ts";
import { noteEdit, noteListing } from "./sightings.ts";
import type { Store } from "./store.ts";

const loadMending = lazily(() => import("./mend.ts"));

// An edit that is under way holds its lock. If that is not free by then, the edit is alive.
const PROBE_MS = 200;
const PORTION_CHARACTERS = 4_000_000;

/** One call's dealings with the store, in one tree. No failure of the store is passed on. */
export class Recorder implements FileHistory {
  /** Whether this call has rolled back an interrupted edit. */
  hasRolledBack = false;
  #recalls = new Map<Uint8Array, Recall>();

  /** `onBegin` hears the tag of each edit. */
  constructor(
    private readonly store: Store,
    private readonly tree: WorkTree,
    private readonly onBegin: (tag: string) => void,
  ) {}

  recall: FileHistory["recall"] = (file, rows, origin) => this.#recallOf(file).of(rows, origin);
  hasShownAll: FileHistory["hasShownAll"] = (file) => this.#recallOf(file).hasShownAll();
  unseenAdditions: FileHistory["unseenAdditions"] = (file) =>
    this.#recallOf(file).unseenAdditions();
  tagged: FileHistory["tagged"] = (file, tag) => this.#recallOf(file).tagged(tag);

  #recallOf(file: Baseline): Recall {
    return cached(
      this.#recalls,
      file.bytes,
      () => new Recall(this.store, file, this.tree.encoding),
    );
  }

  /** Call it once the locks are taken. It mends what killed processes have left under them. */
  async mend(locks: Locks): Promise<Note[]> {
    const { store, tree } = this;
    const tags = openTags(store);
    if (failureOf(() => store.reload()) || !locks.isHeld) return [];
    const notes: Note[] = [];
    for (const tag of tags) {
      const record = recordOf(store, tag);
      if (!record) markEnded(store, tag);
      else if (this.#overlaps(record, locks.directory)) {
        const { note, isRolledBack } = await (await loadMending()).mend(record, store, tree, locks);
        if (note) notes.push(note);
        this.hasRolledBack ||= isRolledBack === true;
      }
    }
    return notes;
  }

  /** For a run that cannot write, and so cannot mend. */
  async warnOfTornEdits(): Promise<Note[]> {
    for (const tag of openTags(this.store)) {
      const record = recordOf(this.store, tag);
      if (!record || !this.#overlaps(record, this.tree.root)) continue;
      const held = await tryLock(record.lock.directory, "shared", PROBE_MS);
      held?.release();
      if (!held || !openTags(this.store).includes(tag)) continue;
      const message = "an edit here was interrupted, so some files can be old and some new; " +
        "the next edit mends that first";
      return [{ kind: "edit-torn", message }];
    }
    return [];
  }

  async begin(proposal: Proposal<unknown>, locks: Locks, fsync?: boolean): Promise<Recording> {
    const recording = new Recording(this.store, proposal, locks.directory, fsync);
    await recording.begin();
    this.onBegin(recording.tag);
    return recording;
  }

  /** The rows of a refusal, or with its `proposal` those of a preview. */
  async noteAnswer(printed: readonly Printed[], proposal?: Proposal<unknown>): Promise<void> {
    if (printed.length === 0) return;
    const effect = proposal && new Effect(proposal, this.store.room);
    await this.store.write((draft) => {
      for (const content of effect?.contents ?? []) draft.keep(content);
      noteEdit(draft, { printed, effect, isPreview: effect && true });
    }, { hasRows: true });
  }

  /** In portions, so that a wide search never holds the bytes of all its files at once. */
  async noteListing(printed: readonly Printed[]): Promise<void> {
    let size = 0;
    const portionOf = ({ document }: Printed) =>
      Math.floor((size += document.text.length) / PORTION_CHARACTERS);
    for (const portion of groupBy(printed, portionOf).values()) {
      if (!await this.store.write((draft) => noteListing(draft, portion), { hasRows: true })) {
        return;
      }
    }
  }

  /** Erases the store if it shares the root's disk, which has no room left for an edit. */
  giveWay(): boolean {
    const deviceOf = (path: string) => disk.stat(`${path}/.`)?.id.split(":")[0];
    let isShared = false;
    failureOf(() => isShared = deviceOf(this.store.directory) === deviceOf(this.tree.root));
    if (isShared) this.store.erase();
    return isShared;
  }

  /** Whether an edit's lock and one on `directory` would exclude each other. */
  #overlaps({ lock }: EditRecord, directory: string): boolean {
    let isHere = false;
    if (isWithin(lock.directory, directory) || isWithin(directory, lock.directory)) {
      failureOf(() => isHere = this.tree.entry(lock.directory)?.id === lock.id);
    }
    return isHere;
  }
}
