import { type FileChange, type FileVersion, inUtf8, netChanges } from "../fs/file_change.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { editsOf, type LoggedEdit, loggedEdit } from "../history/journal.ts";
import type { Store } from "../history/store.ts";
import type { State } from "../history/transitions.ts";
import { compare, countLines } from "../output/comparison.ts";
import { escapeControls, joinLines } from "../text/escape.ts";
import { take } from "../text/lists.ts";

const MAX_EDITS = 20;
const MAX_FILES_SHOWN = 10;

/** A root's latest edits. */
export interface Log {
  /** The edits as the command prints them. */
  text: string;
  /** The latest first. */
  edits: LogEntry[];
  /** Why there is no log, if there is none. */
  error?: string;
}

/** One edit, of either dialect. */
export interface LogEntry {
  /** What `undo` and `redo` know it by. */
  number: number;
  /** When it began, in ISO 8601. */
  time: string;
  /** Whether it has been taken back. */
  undone: boolean;
  /** What it did to each file. A move has `from`, and only text has line counts. */
  files: {
    action: "A" | "M" | "D";
    path: string;
    from?: string;
    added?: number;
    removed?: number;
  }[];
}

export function logOf(store: Store, tree: WorkTree): Log {
  const edits = take(editsOf(store, tree.root), MAX_EDITS)
    .flatMap(({ number }) => loggedEdit(store, tree.root, number) ?? [])
    .map((edit): LogEntry => ({
      number: edit.number,
      time: new Date(edit.time).toISOString().replace(/\.\d+/, ""),
      undone: edit.isUndone,
      files: changesOf(edit, store, tree).map((change) => fileOf(change, tree)),
    }));
  return { text: joinLines(edits.flatMap(linesOf).map(escapeControls)), edits };
}

function changesOf({ transitions }: LoggedEdit, store: Store, tree: WorkTree): FileChange[] {
  const version = (location: string, state?: State): FileVersion | undefined =>
    state && state.type !== "directory"
      ? {
        path: tree.display(location),
        mode: state.mode ?? 0,
        target: state.target,
        bytes: state.version ? store.content(state.version) : undefined,
      }
      : undefined;
  const gone = new Map(transitions.filter(({ after }) => !after).map((one) => [one.location, one]));
  const movedAway = new Set(transitions.map(({ from }) => gone.get(from!)));
  return netChanges(
    transitions.filter((one) => !movedAway.has(one)).map((one) => {
      const source = gone.get(one.from!) ?? one;
      return {
        before: version(source.location, source.before),
        after: version(one.location, one.after),
      };
    }),
  );
}

function fileOf(change: FileChange, tree: WorkTree): LogEntry["files"][number] {
  const { before, after } = change;
  const differences = compare(inUtf8(change, tree.encoding))?.differences;
  return {
    action: !before ? "A" : after ? "M" : "D",
    path: (after ?? before)!.path,
    from: before && after && before.path !== after.path ? before.path : undefined,
    added: differences && countLines(differences, "after"),
    removed: differences && countLines(differences, "before"),
  };
}

function linesOf({ number, time, undone, files }: LogEntry): string[] {
  const rows = files.slice(0, MAX_FILES_SHOWN).map(({ action, path, from, added, removed }) =>
    `  ${action} ${from ? `${from} -> ` : ""}${path}${
      added === undefined ? "" : ` (+${added} -${removed})`
    }`
  );
  const more = files.length > rows.length ? [`  and ${files.length - rows.length} more`] : [];
  return [`edit ${number}  ${time}${undone ? "  undone" : ""}`, ...rows, ...more];
}
