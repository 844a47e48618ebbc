// The edits themselves: what each did, and for each root which stand and which were undone.
import type { Reversal } from "../../change/plan.ts";
import { type Folder, keysToSeek, keysToWrite } from "../folder.ts";
import type { Draft, Reader } from "../store/ring.ts";
import type { FileSummary } from "./summary.ts";
import type { Transition } from "./transitions.ts";

/** It is written before the first change to the tree. Its size does not depend on the edit's. */
export interface Edit {
  /** Its temporary files bear this. */
  id: string;
  time: number;
  /** From `/` down to its root. Its paths are as they were then. */
  folders: Folder[];
  /** The directory that holds all its paths, whose lock its process has for as long as it lives. */
  locked: string;
  /** Present if this is an undo or a redo. */
  reverses?: Reversal;
  /** The part of an edit that a crash has left, or the rolling back of that. */
  kind?: "interrupted" | "mend";
  /** Some of what it replaced is not in the store. */
  isUnkept?: true;
  /** Release 0.2.0 began it, and left no trail. */
  isUntraced?: true;
  isEnded?: true;
}

export interface LoggedEdit extends Edit {
  number: number;
  /** The id of the edit that was logged before it, in whatever root. */
  previous?: string;
  isUndone: boolean;
  fileCount: number;
  firstFiles: FileSummary[];
}

interface RootLog {
  /** The id that the root had at its first edit. */
  name: string;
  count: number;
  /** In the order in which they were undone. */
  undone: number[];
}

const MAX_UNDONE = 2000;
export const FIRST_FILES = 10;

export function rootOf({ folders }: Edit): Folder {
  return folders.at(-1)!;
}

export function editWithId<T extends Edit = Edit>(reader: Reader, id: string): T | undefined {
  return reader.get(`edit ${id}`);
}

export function transitionsOf(reader: Reader, { id }: Edit): Transition[] | undefined {
  return reader.get(`transitions ${id}`);
}

export function filesOf(reader: Reader, { id, fileCount, firstFiles }: LoggedEdit): FileSummary[] {
  return fileCount > FIRST_FILES && reader.get<FileSummary[]>(`files ${id}`) || firstFiles;
}

export function putEdit(
  draft: Draft,
  edit: Edit,
  transitions: readonly Transition[],
  images: Iterable<Uint8Array> = [],
): void {
  for (const image of images) draft.keep(image);
  draft.put(`edit ${edit.id}`, edit);
  draft.put(`transitions ${edit.id}`, transitions);
}

/** The images that an edit refers to, as far as they are kept. */
export function imagesOf(reader: Reader, transitions: readonly Transition[]): Uint8Array[] {
  return transitions.flatMap(({ before, after }) => [before?.version, after?.version])
    .map((version) => version && reader.image(version))
    .filter((image) => image instanceof Uint8Array);
}

/** Writes an edit again with its images, so that it outlives the segment that it was in. */
export function renewEdit(draft: Draft, id: string): void {
  const edit = editWithId(draft, id);
  const transitions = edit && transitionsOf(draft, edit);
  if (transitions) putEdit(draft, edit, transitions, imagesOf(draft, transitions));
}

/** Gives an edit the next number of its root. An undo or a redo only changes which edits stand. */
export function enterInLog(
  draft: Draft,
  edit: Edit,
  files: readonly FileSummary[],
  leastNumber = 1,
): number | undefined {
  const root = rootOf(edit);
  if (edit.reverses) {
    draft.put(`edit ${edit.id}`, { ...edit, isEnded: true });
    return void reverseInLog(draft, root, edit.reverses);
  }
  const log = logOf(draft, root);
  const number = Math.max(log.count + 1, leastNumber);
  const logged: LoggedEdit = {
    ...edit,
    isEnded: true,
    number,
    previous: draft.get("latest"),
    isUndone: false,
    fileCount: files.length,
    firstFiles: files.slice(0, FIRST_FILES),
  };
  draft.put(`edit ${edit.id}`, logged);
  if (files.length > FIRST_FILES) draft.put(`files ${edit.id}`, files);
  draft.put(`number ${number} ${log.name}`, edit.id);
  draft.put("latest", edit.id);
  putLog(draft, root, { ...log, count: number });
  return number;
}

export function reverseInLog(
  draft: Draft,
  root: Folder,
  { command, edit: number }: Reversal,
): void {
  const [log, edit] = [logOf(draft, root), editNumbered(draft, root, number)];
  const isUndone = command === "undo";
  if (edit) draft.put(`edit ${edit.id}`, { ...edit, isUndone });
  const others = log.undone.filter((other) => other !== number);
  putLog(draft, root, {
    ...log,
    undone: isUndone ? [...others, number].slice(-MAX_UNDONE) : others,
  });
}

export function editNumbered(reader: Reader, root: Folder, number: number): LoggedEdit | undefined {
  return loggedEdit(reader, reader.get(`number ${number} ${logOf(reader, root).name}`));
}

/** A root's edits, the latest first, as far back as they are kept. */
export function* editsIn(reader: Reader, root: Folder): Generator<LoggedEdit> {
  const { name, count } = logOf(reader, root);
  for (let number = count;; number--) {
    const edit = loggedEdit(reader, reader.get(`number ${number} ${name}`));
    if (!edit) return;
    yield edit;
  }
}

/** The same for all roots together. */
export function* allEdits(reader: Reader): Generator<LoggedEdit> {
  let edit = loggedEdit(reader, reader.get("latest"));
  for (; edit; edit = loggedEdit(reader, edit.previous)) yield edit;
}

export function lastUndone(reader: Reader, root: Folder): number | undefined {
  return logOf(reader, root).undone.at(-1);
}

function loggedEdit(reader: Reader, id?: string): LoggedEdit | undefined {
  const edit = id === undefined ? undefined : editWithId<LoggedEdit>(reader, id);
  return edit?.isEnded && edit;
}

function logOf(reader: Reader, root: Folder): RootLog {
  for (const key of keysToSeek(root)) {
    const log = reader.get<RootLog>(`log ${key}`);
    if (log) return log;
  }
  return { name: root.id, count: 0, undone: [] };
}

function putLog(draft: Draft, root: Folder, log: RootLog): void {
  for (const key of keysToWrite(root)) draft.put(`log ${key}`, log);
}
