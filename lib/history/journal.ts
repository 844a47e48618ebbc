// The edits themselves: what each did, and for each root which stand and which were undone.
import type { Reversal } from "../change/plan.ts";
import type { Draft, Reader } from "./store.ts";
import type { Transition } from "./transitions.ts";

/** It is written before the first change to the tree, under the tag of its temporary files. */
export interface EditRecord {
  tag: string;
  time: number;
  root: string;
  /** What its process holds for as long as it lives. Containers can differ in what is at a path. */
  lock: { directory: string; id?: string };
  transitions: Transition[];
  /** Present if this is an undo or a redo. */
  reverses?: Reversal;
}

export interface LoggedEdit extends EditRecord {
  number: number;
  isUndone: boolean;
}

interface RootLog {
  count: number;
  /** In the order in which they were undone. */
  undone: number[];
}

const MAX_UNDONE = 2000;

const recordKey = (tag: string) => `edit ${tag}`;
const logKey = (root: string) => `log ${root}`;
const numberKey = (root: string, number: number) => `number ${number} ${root}`;

export function recordOf(reader: Reader, tag: string): EditRecord | undefined {
  return reader.get(recordKey(tag));
}

export function putRecord(draft: Draft, record: EditRecord): void {
  draft.put(recordKey(record.tag), record);
}

/** An edit gets the next number. An undo or a redo only changes which edits stand. */
export function enterInLog(draft: Draft, { root, tag, reverses }: EditRecord): void {
  const { count, undone } = logOf(draft, root);
  if (reverses) {
    const others = undone.filter((number) => number !== reverses.edit);
    const now = reverses.command === "undo" ? [...others, reverses.edit] : others;
    return draft.put(logKey(root), { count, undone: now.slice(-MAX_UNDONE) });
  }
  draft.put(numberKey(root, count + 1), tag);
  draft.put(logKey(root), { count: count + 1, undone });
}

export function loggedEdit(reader: Reader, root: string, number: number): LoggedEdit | undefined {
  const tag = reader.get<string>(numberKey(root, number));
  const record = tag === undefined ? undefined : recordOf(reader, tag);
  return record && { ...record, number, isUndone: logOf(reader, root).undone.includes(number) };
}

/** The numbers and tags of a root's edits, the latest first, as far back as they are kept. */
export function* editsOf(
  reader: Reader,
  root: string,
): Generator<{ number: number; tag: string; isUndone: boolean }> {
  const { count, undone } = logOf(reader, root);
  for (let number = count; number > 0; number--) {
    const tag = reader.get<string>(numberKey(root, number));
    if (tag === undefined) return;
    yield { number, tag, isUndone: undone.includes(number) };
  }
}

export function lastUndone(reader: Reader, root: string): number | undefined {
  return logOf(reader, root).undone.at(-1);
}

function logOf(reader: Reader, root: string): RootLog {
  return reader.get(logKey(root)) ?? { count: 0, undone: [] };
}
