import { basename, dirname, join } from "node:path";
import type { DraftNote } from "../../answer/note.ts";
import type { FileText } from "../../answer/parts.ts";
import { changesOf } from "../../change/file_changes.ts";
import type { Overlay } from "../../change/overlay.ts";
import type { RunOptions } from "../../change/run_options.ts";
import { type Content, type Image, inheritance, newFile, type Step } from "../../change/step.ts";
import { treeFaultOf } from "../../change/tree_fault.ts";
import { inUtf8 } from "../../fs/file_change.ts";
import { failureOf } from "../../fs/file_system.ts";
import { bytesOf } from "../../fs/text_file.ts";
import { linesAround } from "../../text/line_map.ts";
import { addedText, type Instruction, isInert } from "../input/instruction.ts";
import type { InstructionEffect, InstructionReason } from "../result.ts";
import { replacement } from "./effects.ts";
import { Place, reject } from "./places.ts";
import type { InstructionPlan, Verdict } from "./plan.ts";
import { needsReview, review } from "./review.ts";
import { reviseText } from "./revise.ts";

type Text = ReturnType<Overlay["text"]>;

export type Lowered = Partial<Omit<InstructionPlan, "result" | "watched">> & { verdict: Verdict };

/**
 * Validates instructions in order and lowers each to steps. The overlay changes only once an
 * instruction has passed, so one that is refused can be skipped.
 */
export class Lowering {
  /** For each source and destination, the instruction that moved which file between them. */
  #moves = new Map<string, { index: number; file?: Image }>();

  constructor(private readonly overlay: Overlay, private readonly options: RunOptions) {}

  async lower(instruction: Instruction): Promise<Lowered> {
    const notes = this.#review(instruction);
    const lowered = await this.#lower(instruction);
    const [change] = this.options.checkSyntax === false
      ? []
      : changesOf(lowered.steps ?? [], this.overlay);
    return {
      ...lowered,
      change: change && inUtf8(change, this.overlay.tree.encoding),
      notes: [...notes, ...lowered.notes ?? []],
    };
  }

  #lower(instruction: Instruction): Lowered | Promise<Lowered> {
    const { kind, path, destination, chunks } = instruction;
    if (destination === undefined) {
      if (kind === "update" && isInert(instruction)) {
        return noChange(chunks.length === 0 ? "no-changes" : "identical-sides");
      }
      const place = new Place(this.overlay, path, "path");
      if (kind === "add") return this.#add(place, instruction);
      return kind === "delete" ? this.#delete(place) : this.#update(place, instruction);
    }
    const source = new Place(this.overlay, path, "source");
    const to = new Place(this.overlay, destination, "destination");
    if (to.location === source.location) return this.#moveOntoItself(source, to, instruction);
    to.use(() => this.overlay.requirePlausible(destination));
    return isInert(instruction)
      ? this.#move(source, to, instruction)
      : this.#updateAndMove(source, to, instruction);
  }

  /** An update with changes is reviewed when they are placed. */
  #review(instruction: Instruction): DraftNote[] {
    const { kind, path } = instruction;
    if ((kind === "update" && !isInert(instruction)) || !needsReview(instruction)) return [];
    let file: FileText | undefined;
    try {
      const location = this.overlay.locate(path);
      const text = this.overlay.text(location);
      if (kind === "update" || text.location === location) file = this.#fileText(path, text);
    } catch (error) {
      // There is no text to hold the instruction against. Only a bug is thrown on.
      treeFaultOf(error);
    }
    return review(path, file, instruction, this.options);
  }

  #add(place: Place, instruction: Instruction): Lowered {
    const { overlay } = this;
    const previous = this.#changeable(place);
    place.use(() => overlay.requirePlausible(instruction.path));
    const bytes = place.use(() => bytesOf(addedText(instruction), overlay.tree.encoding));
    if (overlay.holds(previous, bytes) && overlay.isSpelled(instruction.path, place.location)) {
      return noChange("content-present");
    }
    refuseTaken(place, previous, instruction);
    const steps = place.use((at) => overlay.create(at, newFile(bytes, inheritance(previous))));
    return applied(steps, "A", [place], replaced(place, previous, {}));
  }

  #delete(place: Place): Lowered {
    const old = this.#changeable(place);
    if (!old) return noChange("already-absent");
    const steps = place.use((at) => this.overlay.remove(at));
    return applied(steps, "D", [place], symlinkRemoval(place, old));
  }

  async #update(place: Place, instruction: Instruction): Promise<Lowered> {
    const { overlay } = this;
    const { path } = place;
    const text = place.use((at) => overlay.text(at));
    const { location } = text;
    place.use(() => overlay.changeable(location));
    const { content, isSame, notes } = await this.#revise(place, text, instruction);
    if (isSame) return { ...noChange("same-result"), notes };

    const steps = place.use(() => overlay.rewrite(location, content));
    const { target } = overlay.at(place.location)!;
    const effects: InstructionEffect[] = target === undefined
      ? []
      : [{ kind: "updated-through-symlink", path, target }];
    return { ...applied(steps, "M", [{ path, location }], effects), notes };
  }

  async #moveOntoItself(source: Place, to: Place, instruction: Instruction): Promise<Lowered> {
    const lowered = isInert(instruction)
      ? noChange("same-entry")
      : await this.#update(new Place(this.overlay, instruction.path, "path"), instruction);
    const { location } = to;
    const [from, into] = [instruction.path, instruction.destination!]
      .map((path) => join(dirname(location), basename(this.overlay.tree.absolute(path))));
    if (from === into) return lowered;

    const file = this.#changeable(source) ?? reject({ kind: "missing-source", path: source.path });
    const before = { ...file };
    const respell: Step = { kind: "respell", location, from, to: into, before, after: before };
    const steps = [...lowered.steps ?? [], respell];
    return { ...applied(steps, "M", [to], lowered.verdict.effects ?? []), notes: lowered.notes };
  }

  #move(source: Place, to: Place, instruction: Instruction): Lowered {
    const file = this.#changeable(source);
    const previous = this.#changeable(to);
    if (!file) {
      const earlier = this.#moves.get(routeOf(source, to));
      if (!earlier || earlier.file !== previous) {
        reject({ kind: "missing-source", path: source.path });
      }
      return noChange("already-moved", [earlier.index]);
    }
    if (this.#leadsTo(source, to)) reject({ kind: "link-to-destination", path: source.path });
    refuseTaken(to, previous, instruction);

    const steps = to.use((at) => this.overlay.move(source.location, at));
    this.#moves.set(routeOf(source, to), { index: instruction.index, file });
    const effects = replaced(to, previous, file);
    if (file.target !== undefined) {
      const { path } = source;
      effects.unshift({ kind: "symlink-moved", path, destination: to.path, target: file.target });
    }
    return applied(steps, "M", [to, source], effects);
  }

  async #updateAndMove(source: Place, to: Place, instruction: Instruction): Promise<Lowered> {
    const { overlay } = this;
    const old = this.#changeable(source);
    const previous = this.#changeable(to);
    const text = source.use((at) => overlay.text(at));
    refuseTaken(to, previous, instruction);
    const { content, notes } = await this.#revise(source, text, instruction);

    const steps = to.use((at) => overlay.moveEdited(source.location, at, content));
    const moved = { index: instruction.index, file: overlay.at(to.location) };
    this.#moves.set(routeOf(source, to), moved);
    const effects = [...replaced(to, previous, {}), ...symlinkRemoval(source, old!)];
    return { ...applied(steps, "M", [to, source], effects), notes };
  }

  async #revise(
    place: Place,
    text: Text,
    instruction: Instruction,
  ): Promise<{ content: Content; isSame: boolean; notes: DraftNote[] }> {
    const { document } = text;
    const { edited, replaced, notes } = await reviseText(
      this.#fileText(place.path, text),
      instruction,
      this.options,
    );
    const lines = linesAround(replaced, document.lineCount);
    const bytes = place.use(() => bytesOf(edited.content, this.overlay.tree.encoding));
    const content = { bytes, lines: () => lines };
    return { content, isSame: edited.text === document.text, notes };
  }

  /** A text that an earlier instruction has made is on no disk, so the history does not hear of it. */
  #fileText(path: string, { location, file, document }: Text): FileText {
    const bytes = file.bytes!;
    const isOnDisk = this.overlay.observed.get(location)?.bytes === bytes;
    return { path, location: isOnDisk ? location : undefined, bytes, document };
  }

  #changeable(place: Place): Image | undefined {
    return place.use((at) => this.overlay.changeable(at));
  }

  /** Whether a symlink's chain passes through an entry. */
  #leadsTo(link: Place, entry: Place): boolean {
    let passes = false;
    const resolver = this.overlay.tree.resolverOver((location) => {
      passes ||= location === entry.location;
      return this.overlay.at(location);
    });
    const isLink = this.overlay.at(link.location)?.type === "symlink";
    if (isLink) failureOf(() => resolver.follow(link.location));
    return passes;
  }
}

/** The first place is the one that the summary lists. */
function applied(
  steps: Step[],
  action: "A" | "M" | "D",
  places: NonNullable<InstructionPlan["places"]>,
  effects: InstructionEffect[],
): Lowered {
  return { verdict: { effects }, steps, places, changed: { action, path: places[0].path } };
}

function noChange(reason: InstructionReason, relatedInstructions?: number[]): Lowered {
  return {
    verdict: { status: "no-change", reason, ...relatedInstructions && { relatedInstructions } },
  };
}

/** A diff shows all that it removes, so its writer has not seen what would be replaced here. */
function refuseTaken({ path }: Place, previous: Image | undefined, instruction: Instruction): void {
  if (previous && instruction.expectsFreePath) reject({ kind: "path-taken", path });
}

function replaced(
  { path }: Place,
  previous: Image | undefined,
  fresh: Pick<Image, "target">,
): InstructionEffect[] {
  return previous ? [replacement(path, previous, fresh)] : [];
}

function symlinkRemoval({ path }: Place, { target }: Image): InstructionEffect[] {
  return target === undefined ? [] : [{ kind: "symlink-removed", path, target }];
}

function routeOf(source: Place, destination: Place): string {
  return `${source.location}\0${destination.location}`;
}
