import type { ChangedPath, ResultHead } from "../answer/head.ts";
import { partsOf } from "../answer/parts.ts";
import { changesOf } from "../change/overlay/file_changes.ts";
import { Overlay } from "../change/overlay/overlay.ts";
import type { Dialect, Outcome, Proposal, Reversal } from "../change/plan.ts";
import { reportFailure } from "../change/write/failure_report.ts";
import type { RunOptions } from "../change/run_options.ts";
import { describeTreeFault, treeFaultOf } from "../change/overlay/tree_fault.ts";
import type { FileChange } from "../fs/file_change.ts";
import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { chooseEdit, type UndoRequest } from "./edits/choice.ts";
import type { LoggedEdit } from "./edits/journal.ts";
import { restoration, reversed } from "./edits/restore.ts";
import { cutOffIn, isChange, isInState, isRead, type Transition } from "./edits/transitions.ts";
import type { HistoryAccess, Recorder } from "./recorder.ts";

/** What became of an undo or a redo. */
export interface UndoResult extends ResultHead {
  /** Tells this from the result of a script or a patch. */
  dialect: "history";
  /** Which of the two it was. */
  command: "undo" | "redo";
  /** The number of the edit, as the log gives it. Absent if none was found. */
  edit?: number;
  /** Whether all of it was done, or in a dry run could be. */
  status: "succeeded" | "failed";
  /** Only with the `keepChanges` option. */
  changes?: FileChange[];
}

type Options = RunOptions & HistoryAccess;

const VERBS = { undo: ["Undid", "Would undo"], redo: ["Redid", "Would redo"] };

/** Undo or redo, as a dialect whose input is empty. */
export function reversal(request: UndoRequest): Dialect<UndoResult, Options> {
  const { command } = request;
  return {
    propose: (_input, tree, options) => Promise.resolve(propose(request, tree, options)),
    decline: (_input, error) => failure({ command }, [error.message]),
  };
}

function propose(
  request: UndoRequest,
  tree: WorkTree,
  options: Options,
): Proposal<UndoResult> | Outcome<UndoResult> {
  const [{ command }, { history, whyNoHistory }] = [request, options];
  if (!history) throw new RequestError(whyNoHistory);
  // After a crash, the edit to take back is the interrupted one, and that has just been done.
  if (history.hasRolledBack && command === "undo" && request.edit === undefined) {
    const facts = { command, status: "succeeded", tree: "changed" } as const;
    return undoOutcome({ ...facts, changedPaths: [] }, ["Undid the edit that was interrupted."]);
  }
  const edit = chooseEdit(request, history.store, history.here);
  const reverses = { command, edit: edit.number };
  try {
    return proposalFor(reverses, edit, history, tree, options);
  } catch (error) {
    const cause = error instanceof RequestError
      ? error.message
      : describeTreeFault(treeFaultOf(error), tree);
    return failure(reverses, [
      `cannot ${command} edit ${edit.number}: ${cause}; no file was changed`,
    ]);
  }
}

function proposalFor(
  reverses: Reversal,
  edit: LoggedEdit,
  history: Recorder,
  tree: WorkTree,
  options: RunOptions,
): Proposal<UndoResult> {
  const isUndo = reverses.command === "undo";
  const recorded = history.here.transitionsOf(history.store.edits, edit);
  if (!recorded) throw new RequestError("the history no longer has its record");
  const transitions = (isUndo ? reversed(recorded) : recorded).filter(isChange);
  const overlay = new Overlay(tree, "part", options);
  const files = transitions.filter(({ before, after }) =>
    [before, after].some((state) => state && state.type !== "directory")
  );
  for (const { location } of files) {
    overlay.permit("write", location);
    overlay.permit("read", location);
  }
  const isCutOff = cutOffIn(tree, transitions);
  const changed = files.filter((one) => isCutOff(one.location) || !isAsLeft(one, overlay));
  if (changed.length > 0) {
    const paths = changed.map(({ location }) => tree.display(location)).join(", ");
    const verb = changed.length > 1 ? "are" : "is";
    throw new RequestError(`${paths} ${verb} no longer as the ${isUndo ? "edit" : "undo"} left it`);
  }

  const batches = restoration(transitions, overlay, history);
  const changedPaths = batches.flatMap(({ steps }) => changesOf(steps, overlay)).flatMap(pathsOf);
  return {
    overlay,
    batches,
    onFailure: "roll-back",
    reverses,
    conclude({ stop, writeFailure, finished, isPreview }) {
      if (stop) return failure(reverses, ["cancelled; no file was changed"]);
      if (writeFailure) {
        const done = batches.slice(0, finished).flatMap(({ steps }) => steps);
        const report = reportFailure(writeFailure, tree, done);
        return failure(reverses, report.lines, report.tree);
      }
      const lines = [
        `${VERBS[reverses.command][isPreview ? 1 : 0]} edit ${reverses.edit}:`,
        ...changedPaths.map(({ action, path }) => `${action} ${path}`),
      ];
      const state = isPreview ? "unchanged" : "changed";
      return undoOutcome({ ...reverses, status: "succeeded", tree: state, changedPaths }, lines);
    },
  };
}

function isAsLeft({ location, before }: Transition, overlay: Overlay): boolean {
  const image = overlay.at(location);
  if (image?.type === "regular-file" && before && isRead(before) && !overlay.peek(image)) {
    throw new RequestError(
      `${overlay.tree.display(location)} cannot be read, to see that it is unchanged`,
    );
  }
  return isInState(overlay.tree, location, before);
}

function pathsOf({ before, after }: FileChange): ChangedPath[] {
  if (before?.path === after?.path) return [{ action: "M", path: after!.path }];
  return [
    ...before ? [{ action: "D", path: before.path } as const] : [],
    ...after ? [{ action: "A", path: after.path } as const] : [],
  ];
}

function failure(
  subject: Pick<UndoResult, "command" | "edit">,
  lines: readonly string[],
  tree: UndoResult["tree"] = "unchanged",
): Outcome<UndoResult> {
  const facts = { ...subject, status: "failed", tree } as const;
  return undoOutcome({ ...facts, changedPaths: [] }, lines.with(0, `hpatch: ${lines[0]}`));
}

function undoOutcome(
  { tree, changedPaths, ...facts }: Omit<UndoResult, "dialect" | "succeeded" | "text" | "notes">,
  lines: readonly string[],
): Outcome<UndoResult> {
  return {
    succeeded: facts.status === "succeeded",
    tree,
    changedPaths,
    parts: partsOf("outcome", lines),
    notes: [],
    account: () => ({ dialect: "history", ...facts }),
  };
}
