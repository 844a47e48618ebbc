// Which edit does an undo or a redo mean?
import type { Reversal } from "../../change/plan.ts";
import { RequestError } from "../../fs/request_error.ts";
import { isWithin } from "../../fs/resolver.ts";
import { lastUnkeptTime } from "../store/marks.ts";
import type { Store } from "../store/store.ts";
import { allEdits, editNumbered, editsIn, lastUndone, type LoggedEdit, rootOf } from "./journal.ts";
import type { Surroundings } from "./surroundings.ts";

export interface UndoRequest {
  command: Reversal["command"];
  /** By default the latest edit that stands, or for a redo the one that was undone last. */
  edit?: number;
  /** Only the edits with these ids may be undone. */
  among?: ReadonlySet<string>;
  /** Asks each store of the user's other than this one. */
  askOtherStores<T>(own: Store, ask: (store: Store) => T): T[];
}

/** Throws a `RequestError` if there is none, or if it would be a guess. */
export function chooseEdit(request: UndoRequest, store: Store, here: Surroundings): LoggedEdit {
  const { command, among } = request;
  const { root } = here;
  const number = request.edit ??
    (command === "redo" ? lastUndone(store.edits, root) : latestToUndo(request, store, here));
  if (number === undefined) {
    const whose = among ? "of this server " : "";
    throw new RequestError(`the history has no edit ${whose}to ${command} in ${root.path}`);
  }
  const edit = editNumbered(store.edits, root, number);
  if (!edit) throw new RequestError(`the history of ${root.path} has no edit ${number}`);
  if (among?.has(edit.id) === false) throw new RequestError(`edit ${number} is another caller's`);
  if (edit.isUndone === (command === "redo")) return edit;
  throw new RequestError(`edit ${number} ${edit.isUndone ? "is undone already" : "is not undone"}`);
}

function latestToUndo(request: UndoRequest, store: Store, here: Surroundings): number | undefined {
  let unkept: string | undefined;
  for (const edit of editsIn(store.edits, here.root)) {
    if (edit.isUndone || request.among?.has(edit.id) === false) continue;
    if (edit.isUnkept) {
      unkept ??= `edit ${edit.number} was not kept, and cannot be undone`;
      continue;
    }
    const laterIn = (one: Store) => laterEditIn(one, edit, here, one === store);
    const later = unkept ??
      (request.among
        ? undefined
        : laterIn(store) ?? request.askOtherStores(store, laterIn).find((cause) => cause));
    if (!later) return edit.number;
    throw new RequestError(`${later}; undo ${edit.number} takes back the edit before it`);
  }
  if (unkept) throw new RequestError(unkept);
}

/** Describes an edit that has changed files here after `edit`, and is not in this root's log. */
function laterEditIn(
  store: Store,
  edit: LoggedEdit,
  here: Surroundings,
  isItsStore: boolean,
): string | undefined {
  if (lastUnkeptTime(store.directory) >= edit.time) {
    return "a later edit, here or in another folder, was not kept";
  }
  const changesFilesHere = (other: LoggedEdit) =>
    here.encloses(other) || (here.overlaps(other) &&
      here.transitionsOf(store.edits, other)?.some((one) =>
        isWithin(one.location, here.root.path)
      ));
  for (const other of allEdits(store.edits)) {
    if (isItsStore ? other.id === edit.id : other.time < edit.time) return undefined;
    if (other.isUndone || !changesFilesHere(other)) continue;
    return isItsStore
      ? `a later edit was made from ${here.pathOf(other, rootOf(other).path)}, and is undone there`
      : `a later edit is in the history at ${store.directory}`;
  }
  return isItsStore ? "the history is damaged, and can lack a later edit" : undefined;
}
