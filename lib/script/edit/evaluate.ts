import type { DraftNote } from "../../answer/note.ts";
import type { Overlay } from "../../change/overlay.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { lazily } from "../../text/lazy.ts";
import { type CommandFault, faultOf, MAX_FAULTS, Refusal, refuse } from "../fault.ts";
import { type PendingFile, PendingFiles } from "../files/pending_files.ts";
import type { Command, EditCommand, PathCommand, TextTarget } from "../input/command.ts";
import type { Selection } from "../place/each.ts";
import type { Patterns } from "../place/matches.ts";
import type { Remembered } from "../place/remembered.ts";
import type { Reason } from "../result.ts";
import { Clipboard, linesIn, pastedText } from "./clipboard.ts";
import { Editor } from "./editor.ts";

const loadEach = lazily(() => import("../place/each.ts"));

/** A script's effects, all still in memory. */
export interface Evaluation {
  files: PendingFile[];
  active?: PendingFile;
  notes: DraftNote[];
  faults: CommandFault[];
}

/** How wary to be, and what the host remembers. */
type Context = RunOptions & Remembered;

/** After these, the later commands still mean what they meant. */
const COLLECTED: Reason[] = ["row-missing", "row-stale", "occurrence-missing", "target-order"];

export async function evaluate(
  commands: readonly Command[],
  patterns: Patterns,
  overlay: Overlay,
  context: Context,
): Promise<Evaluation> {
  const evaluator = new Evaluator(new PendingFiles(overlay), patterns, context);
  let faults: CommandFault[] = [];
  for (const command of commands) {
    try {
      await evaluator.run(command);
    } catch (error) {
      const found = faultOf(error);
      // What is missing under `each` is missing in no one file.
      const isOfAll = "each" in command && found.reason === "occurrence-missing";
      const path = "path" in command ? command.path : isOfAll ? undefined : evaluator.active?.path;
      const fault = { command, path, ...found };
      const goesOn = fault.isOfTarget || COLLECTED.includes(fault.reason);
      if (!goesOn) faults = [];
      if (faults.push(fault) === MAX_FAULTS || !goesOn) break;
    }
  }
  const { files: { all: files }, active, notes, clipboard } = evaluator;
  if (faults.length > 0) return { files, active, notes, faults };
  const fault = clipboard.lostCut();
  return { files, active, notes, faults: fault ? [fault] : [] };
}

class Evaluator {
  active?: PendingFile;
  /** The version of the active file that numbers count in. */
  #tag?: string;
  readonly notes: DraftNote[] = [];
  readonly clipboard = new Clipboard();
  #editor: Editor;
  #selection?: Selection;

  constructor(readonly files: PendingFiles, private readonly patterns: Patterns, context: Context) {
    this.#editor = new Editor(files, patterns, context, this.notes);
  }

  async run(command: Command): Promise<void> {
    switch (command.op) {
      case "in":
        return this.#open(command);
      case "new":
        return this.#activate(this.files.create(command));
      case "each":
        this.#activate(undefined);
        this.#selection = await (await loadEach()).select(command, this.files, this.patterns);
        this.#selection.doubts.forEach((doubt) => this.#editor.heed(doubt));
        return this.#selection.notes.forEach((note) => this.notes.push(note));
      case "mv":
        return this.files.move(this.#requireActive(), command);
      case "mode":
        return this.files.setMode(this.#requireActive(), command);
      case "rm":
        return this.#remove(this.#requireActive());
      case "cut":
      case "copy":
        return this.#hold(this.#requireActive(), command);
      case "paste":
        return this.#paste(this.#requireActive(), command);
      case "indent":
        return this.#indent(this.#requireActive(), command);
      default:
        if (command.each) return this.#writeInEach(this.#selection!, command);
        return this.#editor.writeValue(
          await this.#editor.aim(this.#requireActive(), command, this.#tag),
        );
    }
  }

  #open(command: PathCommand): void {
    // A file whose name really ends like a tag is that file.
    const whole = `${command.path} @${command.tag}`;
    if (command.tag && this.files.exists(whole)) {
      Object.assign(command, { path: whole, tag: undefined });
    }
    this.#activate(this.files.open(command.path), command.tag);
  }

  #activate(file: PendingFile | undefined, tag?: string): void {
    [this.active, this.#tag] = [file, tag];
  }

  #requireActive(): PendingFile {
    return this.active ??
      refuse("active-file", 'no file is active; write "in PATH" or "new PATH" before this command');
  }

  #remove(file: PendingFile): void {
    const lost = file.body.mutations.find((mutation) => !file.referent || mutation.file === file)
      ?.command ?? file.mode;
    if (file.origin && lost) {
      const advice = lost.op === "cut" ? "write copy in its place" : "drop that edit or the rm";
      refuse("edit-conflict", `this would discard the edit of command ${lost.index}; ${advice}`, {
        scope: "multi-command",
      });
    }
    if (this.#tag) this.#editor.targetsOf(file).numbers.version(this.#tag, []);
    if (!file.referent) this.#editor.heedErasure(file);
    this.files.remove(file);
    this.active = undefined;
  }

  async #hold(file: PendingFile, command: EditCommand): Promise<void> {
    const clip = this.clipboard.open(command, file);
    const aim = await this.#editor.aim(file, command, this.#tag);
    clip.span = aim.spans[0];
    if (command.op === "cut") this.#editor.write(aim, "");
  }

  async #paste(file: PendingFile, command: EditCommand): Promise<void> {
    const clip = this.clipboard.takeFor(file);
    const aim = await this.#editor.aim(file, command, this.#tag);
    this.#editor.write(aim, await pastedText(clip, command.shift, file, aim.spans[0].start));
  }

  async #indent(file: PendingFile, command: EditCommand): Promise<void> {
    const aim = await this.#editor.aim(file, command, this.#tag);
    this.#editor.write(aim, await linesIn(file, aim.spans[0], command.shift));
  }

  async #writeInEach({ files, noMatch }: Selection, command: EditCommand): Promise<void> {
    const target = command.target as TextTarget;
    let [lastEdited, hasMatch] = [this.active, false];
    for (const file of files.filter((file) => !file.removed)) {
      // A refusal names the active file.
      this.active = file;
      const spans = await this.#editor.targetsOf(file).texts.all(target);
      if (spans.length > 0) this.#editor.writeValue({ command, file, spans });
      if (file.body.mutations.at(-1)?.command === command) lastEdited = file;
      hasMatch ||= spans.length > 0;
    }
    this.active = lastEdited;
    if (!hasMatch) throw new Refusal(noMatch(target));
  }
}
