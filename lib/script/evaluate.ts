import type { Overlay } from "../change/overlay.ts";
import { type Caution, refusingFlag } from "../text/caution.ts";
import { type Document, endsLine, type Span, withCrlf } from "../text/document.ts";
import { describeLimit, MAX_EDITS, MAX_FILE_BYTES } from "../text/limits.ts";
import { cached } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import type { Command, EditCommand } from "./command.ts";
import type { Edit, Mutation } from "./edit_set.ts";
import { type CommandFault, faultOf, MAX_FAULTS, Refusal, refuse } from "./fault.ts";
import type { Memories } from "./memories.ts";
import { type Body, type PendingFile, PendingFiles } from "./pending_files.ts";
import type { Reason } from "./result.ts";
import { slipsIn } from "./slips.ts";
import { Targets, TOO_MANY_EDITS } from "./targets.ts";

/** A script's effects, all still in memory. */
export interface Evaluation {
  files: PendingFile[];
  active?: PendingFile;
  notes: Note[];
  faults: CommandFault[];
}

/** How wary to be, and what the host remembers. */
export type Context = Caution & Memories;

/** After these, the later commands still mean what they meant. */
const COLLECTED: Reason[] = ["row-missing", "row-stale", "occurrence-missing", "target-order"];

export function evaluate(
  commands: readonly Command[],
  overlay: Overlay,
  context: Context,
): Evaluation {
  const evaluator = new Evaluator(new PendingFiles(overlay), context);
  let faults: CommandFault[] = [];
  for (const command of commands) {
    try {
      evaluator.run(command);
    } catch (error) {
      const path = "path" in command ? command.path : evaluator.active?.path;
      const fault = { command, path, ...faultOf(error) };
      const goesOn = COLLECTED.includes(fault.reason);
      if (!goesOn) faults = [];
      if (faults.push(fault) === MAX_FAULTS || !goesOn) break;
    }
  }
  return { files: evaluator.files.all, active: evaluator.active, notes: evaluator.notes, faults };
}

class Evaluator {
  active?: PendingFile;
  readonly notes: Note[] = [];
  #targets = new Map<Body, Targets>();
  #spent = { edits: 0, characters: 0 };

  constructor(readonly files: PendingFiles, private readonly context: Context) {}

  run(command: Command): void {
    switch (command.op) {
      case "in":
        return void (this.active = this.files.open(command.path));
      case "new":
        return void (this.active = this.files.create(command));
      case "mv":
        return this.files.move(this.#requireActive(), command);
      case "rm":
        return this.#remove(this.#requireActive());
      default:
        return this.#edit(this.#requireActive(), command);
    }
  }

  #requireActive(): PendingFile {
    return this.active ??
      refuse("active-file", 'no file is active; write "in PATH" or "new PATH" before this command');
  }

  #remove(file: PendingFile): void {
    const lost = file.body.mutations.find((mutation) => !file.referent || mutation.file === file);
    if (file.origin && lost) {
      refuse(
        "edit-conflict",
        `this would discard the edit of command ${lost.command.index}; drop that edit or the rm`,
        { scope: "multi-command" },
      );
    }
    this.files.remove(file);
    this.active = undefined;
  }

  #edit(file: PendingFile, written: EditCommand): void {
    const { body } = file;
    const targets = cached(this.#targets, body, () => new Targets(body, this.context));
    requireFittingTarget(file, written);
    const { command, notes } = targets.rows.followAlias(written);
    for (const note of notes) this.notes.push({ ...note, path: file.path });
    const { spans, liberties } = command.target
      ? targets.resolve(command.target)
      : { spans: [{ start: 0, end: 0 }], liberties: [] };
    liberties.push(...slipsIn(command, spans, body.baseline));
    for (const { note, refusal } of liberties) {
      const flag = refusingFlag(note.kind, this.context);
      if (flag) throw new Refusal(refusal(flag));
    }
    refusePastedRows(command.value, body.baseline);
    for (const { note } of liberties) this.notes.push({ ...note, path: file.path });

    const mutation: Mutation = { command, file, spans };
    const text = textFor(command, spans[0], body.baseline);
    this.#spend(spans.length, text);
    const edits = spans.map(({ start, end }): Edit => (
      { start, end: command.op === "add" ? start : end, text, mutation }
    ));
    // All spans of one target hold the same text, so the first speaks for them.
    if (body.baseline.text.slice(edits[0].start, edits[0].end) === text) return;
    if (body.mutations.length === 0 || file.referent?.removed) this.files.requireEditable(file);
    for (const edit of edits) {
      const other = body.edits.conflictWith(edit);
      if (!other) continue;
      const [start, end] = [Math.max(edit.start, other.start), Math.min(edit.end, other.end)];
      throw new Refusal(targets.repair.conflict(other.mutation, start, end));
    }
    for (const edit of edits) body.edits.add(edit);
    body.mutations.push(mutation);
  }

  /** A count multiplies a value, so a short script can ask for more than memory holds. */
  #spend(edits: number, text: string): void {
    if ((this.#spent.edits += edits) > MAX_EDITS) throw new Refusal(TOO_MANY_EDITS);
    if ((this.#spent.characters += edits * text.length) > MAX_FILE_BYTES) {
      refuse("other", `the script's new text passes ${describeLimit(MAX_FILE_BYTES)}; split it`);
    }
  }
}

function requireFittingTarget(file: PendingFile, { target, index }: EditCommand): void {
  const isNew = !(file.referent ?? file).origin;
  if (target && isNew) {
    refuse(
      "initialization",
      'a new file has nothing to target; put all its content in one "type VALUE" right after ' +
        '"new", or apply this script, reread, and edit the file in a later one',
    );
  }
  if (!target && !(file.namedBy?.op === "new" && file.namedBy.index === index - 1)) {
    refuse(
      "initialization",
      '"type VALUE" without a target belongs right after "new"; ' +
        'here write "type TARGET VALUE", with FIRST..LAST to replace a whole file',
    );
  }
}

function refusePastedRows(value: string, baseline: Document): void {
  const match = /^([1-9][0-9]*):[0-9a-f]{4}(?= )/.exec(value);
  const line = Number(match?.[1]) - 1;
  if (match && line < baseline.lineCount && baseline.row(line) === match[0]) {
    refuse(
      "edit-conflict",
      `the value starts with ${match[0]}, a row of this file as hpatch read prints it; ` +
        "remove the LINE:HASH and the space from each line",
    );
  }
}

/** The value in the file's own line endings. */
function textFor({ op, target, value }: EditCommand, span: Span, baseline: Document): string {
  const text = value.includes("\n") && baseline.isCrlf ? withCrlf(value) : value;
  const replacesLines = op === "type" && (target?.kind === "row" || target?.kind === "range");
  if (!replacesLines || text === "" || endsLine(text)) return text;
  return text + baseline.terminator(baseline.lineAt(span.end - 1));
}
