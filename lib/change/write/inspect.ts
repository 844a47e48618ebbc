import { type Entry, type FileSystem, ifPossible } from "../../fs/file_system.ts";
import { sameBytes } from "../../text/utf8.ts";
import type { Observation } from "../step.ts";

/** What inspection found at a path after a failure. */
export type PathState =
  | "unchanged"
  | "absent"
  | "regular-file"
  | "symlink"
  | "requested-content"
  | "differs-from-requested"
  | "differs-from-previous"
  | "differs-from-both"
  | "different-entry"
  | "type-changed"
  | "not-verified";

export interface Inspection {
  state: PathState;
  entry?: Entry;
  /** Undefined if that could not be verified. */
  changed?: boolean;
}

/** Looks at what is there now; no record of finished steps is taken as proof. */
export function inspect(
  fs: FileSystem,
  location: string,
  before: Observation,
  requested?: Uint8Array,
): Inspection {
  return ifPossible((): Inspection => {
    const entry = fs.stat(location);
    const state = entry ? stateOf(entry, () => fs.read(location), before, requested) : "absent";
    return { state, entry, changed: entry ? state !== "unchanged" : before.entry !== undefined };
  }) ?? { state: "not-verified" };
}

function stateOf(
  entry: Entry,
  read: () => Uint8Array,
  { entry: old, bytes: previous }: Observation,
  requested?: Uint8Array,
): PathState {
  if (entry.type !== "regular-file") {
    if (!old && entry.type === "symlink") return "symlink";
    if (old?.type !== entry.type) return "type-changed";
    return old.id === entry.id && old.target === entry.target ? "unchanged" : "different-entry";
  }
  let bytes: Uint8Array | undefined;
  const holds = (content?: Uint8Array) =>
    content?.length === entry.size && sameBytes(bytes ??= read(), content);
  const sameEntry = old?.type === entry.type && old.id === entry.id && old.mode === entry.mode;
  const sameStamp = old?.size === entry.size && old.modified === entry.modified;
  if (sameEntry && (previous ? holds(previous) : sameStamp)) return "unchanged";
  if (holds(requested)) return "requested-content";
  if (old && old.type !== entry.type) return "type-changed";
  if (holds(previous)) return "different-entry";
  if (previous) return requested ? "differs-from-both" : "differs-from-previous";
  if (requested) return "differs-from-requested";
  if (!old) return "regular-file";
  return sameEntry ? "differs-from-previous" : "different-entry";
}
