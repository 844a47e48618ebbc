import type { DraftNote } from "../../answer/note.ts";
import { quoted } from "../../answer/parts.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { erasedLines } from "../../doubts/erasure.ts";
import { isRefused } from "../../doubts/kinds.ts";
import { counted } from "../../text/escape.ts";
import { cached } from "../../text/lists.ts";
import { type CommandDoubt, noteOf, Refusal, refusalOf, refuse } from "../fault.ts";
import { Budget } from "../files/budget.ts";
import type { Mutation } from "../files/edit_set.ts";
import type { Body, PendingFile, PendingFiles } from "../files/pending_files.ts";
import type { EditCommand } from "../input/command.ts";
import type { Match, Patterns } from "../place/matches.ts";
import type { Remembered } from "../place/remembered.ts";
import { Targets } from "../place/targets.ts";
import { refuseBadValue } from "./bad_values.ts";
import { splicesOf, valueIn } from "./splices.ts";

/** A command whose target has been found. */
interface Aim {
  command: EditCommand;
  file: PendingFile;
  spans: Match[];
}

/** Edits text in two steps: `aim` finds a command's target, and `write` records what goes there. */
export class Editor {
  #targets = new Map<Body, Targets>();
  #budget = new Budget();
  #rewrites = new Map<Body, Mutation>();

  constructor(
    private readonly files: PendingFiles,
    private readonly patterns: Patterns,
    private readonly context: RunOptions & Remembered,
    private readonly notes: DraftNote[],
  ) {}

  targetsOf({ body }: PendingFile): Targets {
    return cached(
      this.#targets,
      body,
      () => new Targets(body, this.context, this.patterns, this.#budget),
    );
  }

  async aim(file: PendingFile, written: EditCommand, tag?: string): Promise<Aim> {
    const targets = this.targetsOf(file);
    requireFittingTarget(file, written);
    const { command, notes } = targets.rows.followAlias(written);
    const { spans, doubts } = await targets.resolve(command.target, tag);
    for (const note of notes) this.notes.push({ ...note, path: file.path });
    for (const doubt of doubts) this.heed(doubt, file);
    return { command, file, spans };
  }

  /** Refuses the command, or else notes the doubt. */
  heed(doubt: CommandDoubt, file?: PendingFile): void {
    if (isRefused(doubt.kind, this.context)) throw new Refusal(refusalOf(doubt));
    this.notes.push(noteOf(doubt, file?.path));
  }

  /** For a command that does away with all of a file's text, and leaves `kept` in its place. */
  heedErasure(file: PendingFile, kept = ""): void {
    const { source, file: text } = file.body;
    const added = source && this.context.history?.unseenAdditions(source) || [];
    const lines = erasedLines(text.document, added, kept);
    if (lines.length === 0) return;
    const count = counted(lines.length, "line");
    this.heed({
      kind: "file-changed",
      line: lines[0] + 1,
      fact: `this erases ${count} that another writer has added since the file was shown`,
      advice: "keep what is needed of them, or send the same script again",
      context: lines.map((line) => quoted(text, line)),
    }, file);
  }

  writeValue(aim: Aim): void {
    const { command, file: { body }, spans } = aim;
    refuseBadValue(command, spans, body.file, this.context);
    if (command.target?.kind === "file") this.heedErasure(aim.file, command.value);
    this.write(aim, valueIn(body.baseline, command, spans[0]));
  }

  write({ command, file, spans }: Aim, text: string): void {
    const { body } = file;
    const mutation: Mutation = { command, file, spans: [], edits: [] };
    const splices = splicesOf(command, spans, text, body.baseline, this.#budget);
    for (const [i, { start, end, text }] of splices.entries()) {
      if (body.baseline.text.slice(start, end) === text) continue;
      mutation.spans.push({ start: spans[i].start, end: spans[i].end });
      mutation.edits.push({ start, end, text, mutation });
    }
    if (mutation.edits.length === 0) return;
    if (body.mutations.length === 0 || file.referent?.removed) this.files.requireEditable(file);
    this.#refuseConflict(file, mutation);
    for (const edit of mutation.edits) body.edits.add(edit);
    body.mutations.push(mutation);
  }

  #refuseConflict(file: PendingFile, mutation: Mutation): void {
    const { repair } = this.targetsOf(file);
    for (const edit of mutation.edits) {
      const other = file.body.edits.conflictWith(edit);
      if (!other) continue;
      const [start, end] = [Math.max(edit.start, other.start), Math.min(edit.end, other.end)];
      throw new Refusal(repair.conflict(other.mutation, start, end));
    }
    // Two rewrites of an empty file share no byte, but only one of them can be its content.
    if (mutation.command.target?.kind !== "file") return;
    const rewrite = cached(this.#rewrites, file.body, () => mutation);
    if (rewrite !== mutation) throw new Refusal(repair.conflict(rewrite, 0, 0));
  }
}

function requireFittingTarget(file: PendingFile, { op, target, index }: EditCommand): void {
  const isNew = !(file.referent ?? file).origin;
  if (target && isNew && !(op === "paste" && target.kind === "eof")) {
    refuse(
      "initialization",
      'a new file has nothing to target; put its content in one "type VALUE" right after ' +
        '"new", and any held lines after that with "paste EOF"; a second script can add more',
    );
  }
  if (!target && !(file.namedBy?.op === "new" && file.namedBy.index === index - 1)) {
    refuse(
      "initialization",
      '"type VALUE" without a target belongs right after "new"; ' +
        'here write "type TARGET VALUE", or "type ALL VALUE" to replace the whole file',
    );
  }
}
