// The one write path. A `Dialect` reads an input and tries it on an `Overlay`, which checks each
// operation and turns it into `Step`s. That gives a `Proposal`: a `Plan` of steps in `Batch`es, and
// the means to word what becomes of it. The engine takes the `Locks`, `execute` carries the plan
// out one `Commit` at a time, and the proposal concludes from that `Execution` with an `Outcome`.
import type { ResultHead } from "../answer/head.ts";
import type { DraftNote } from "../answer/note.ts";
import type { Part, Phrase } from "../answer/parts.ts";
import type { Form, Printer } from "../answer/printer.ts";
import type { FileChange } from "../fs/file_change.ts";
import type { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Execution, Plan } from "./write/execute.ts";
import type { RunOptions } from "./run_options.ts";

export interface Proposal<Detail> extends Plan {
  /** The plan as a `*** Begin Patch` patch. Throws an `Untranslatable` if a patch cannot say it. */
  toPatch?(): Promise<Translation>;
  /** Present if the plan takes back an earlier one. */
  reverses?: Reversal;
  /** Adds what only the dialect knows to a change that one of the batches makes. */
  label?(change: FileChange, batch: number): FileChange;
  /** Called once, when the plan has been carried out, previewed or `translated`. */
  conclude(execution: Execution, translated?: Translation): Outcome<Detail>;
}

export interface Reversal {
  command: "undo" | "redo";
  /** Its number in the log. */
  edit: number;
}

export interface Translation {
  patch: string;
  files: number;
}

/** What became of an input. Nothing in it is text yet. */
export interface Outcome<Detail> extends Omit<ResultHead, "text" | "notes"> {
  parts: readonly Part[];
  notes: readonly DraftNote[];
  /** Present if the input itself has settled how lines are named. */
  form?: Form;
  /** The replacements that a session's aliases lead to, which the parts need not cite. */
  aliased?: readonly Phrase[];
  /** The dialect's own account, which the engine completes with the common head. */
  account(printer: Printer): Omit<Detail, keyof ResultHead>;
}

/** A way to ask for changes: scripts, patches, or the history's undo. */
export interface Dialect<Detail, Options = RunOptions> {
  /** Gives an outcome at once if the input is refused. It writes nothing, and can be asked again. */
  propose(
    input: string,
    tree: WorkTree,
    options: Options,
  ): Promise<Proposal<Detail> | Outcome<Detail>>;
  /** Words a failure that is not the fault of anything in the input. */
  decline(input: string, error: RequestError, options: Options): Outcome<Detail>;
}
