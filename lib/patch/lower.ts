import { basename, dirname, join } from "node:path";
import type { FileVersion } from "../fs/file_change.ts";
import { failureOf } from "../fs/file_system.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { MAX_FILE_BYTES } from "../text/limits.ts";
import { encode } from "../text/utf8.ts";
import { replacement } from "./effects.ts";
import { addedText, type Instruction, isInert } from "./instruction.ts";
import { inheritance, newFile, type Node, type Overlay, USUAL_MODE } from "./overlay.ts";
import type { Place, Plan, Step, Verdict } from "./plan.ts";
import { Preconditions, reject } from "./preconditions.ts";
import type { InstructionEffect, InstructionReason } from "./result.ts";
import { reviseText } from "./revise.ts";

export type Lowered = Partial<Omit<Plan, "result" | "watched">> & { verdict: Verdict };

/**
 * Validates instructions in order and lowers each to steps. The overlay changes only once an
 * instruction has passed, so one that is invalid can be skipped.
 */
export class Lowering {
  readonly need: Preconditions;
  /** For each source and destination, the instruction that moved which node between them. */
  #moves = new Map<string, { index: number; node: Node }>();

  constructor(private readonly overlay: Overlay, private readonly options: RunOptions) {
    this.need = new Preconditions(overlay);
  }

  async lower(instruction: Instruction): Promise<Lowered> {
    const { kind, path, destination, chunks } = instruction;
    if (kind === "update" && destination === undefined && isInert(instruction)) {
      return noChange(chunks.length === 0 ? "no-changes" : "identical-sides");
    }
    const place = this.need.place(path);
    if (kind === "add") return this.#add(place, instruction);
    if (kind === "delete") return this.#delete(place);
    if (destination === undefined) return await this.#update(place, instruction);

    const to = this.need.place(destination);
    if (to.location === place.location) return await this.#moveOntoItself(place, to, instruction);
    if (isInert(instruction)) return this.#move(place, to, instruction);
    return await this.#updateAndMove(place, to, instruction);
  }

  #add(place: Place, instruction: Instruction): Lowered {
    const { need, overlay } = this;
    const previous = need.changeable(place, "path");
    const bytes = encode(addedText(instruction));
    if (need.holds(previous, bytes) && overlay.isSpelled(instruction.path, place.location)) {
      return noChange("content-present");
    }
    const node = newFile(bytes, inheritance(previous));
    const { directories, effects } = this.#put(place, node);
    return {
      verdict: { effects },
      steps: [...directories, { kind: "create", place, bytes, attributes: node.attributes }],
      changed: { action: "A", path: place.path },
      change: { before: this.#version(place, previous), after: this.#version(place, node) },
    };
  }

  #delete(place: Place): Lowered {
    const node = this.need.changeable(place, "path");
    if (!node) return noChange("already-absent");
    this.overlay.set(place.location, undefined);
    return {
      verdict: { effects: symlinkRemoval(place, node) },
      steps: [{ kind: "remove", place }],
      changed: { action: "D", path: place.path },
      change: { before: this.#version(place, node) },
    };
  }

  async #update(place: Place, instruction: Instruction): Promise<Lowered> {
    const { target, node, document } = this.need.text(place, "path");
    this.need.permit("write", target);
    const { edited, notes } = await reviseText(place.path, document, instruction, this.options);
    if (edited.text === document.text) return { ...noChange("same-result"), notes };
    this.need.writable(node, place);

    const before = this.#version(target, node);
    const bytes = encode(edited.content);
    Object.assign(node, { bytes, size: bytes.length });
    const link = this.overlay.at(place.location)!.target;
    const effects: InstructionEffect[] = link === undefined
      ? []
      : [{ kind: "updated-through-symlink", path: place.path, target: link }];
    return {
      verdict: { effects },
      steps: [{ kind: "rewrite", place: target, bytes }],
      changed: { action: "M", path: place.path },
      change: { before, after: this.#version(target, node) },
      notes,
    };
  }

  async #moveOntoItself(source: Place, to: Place, instruction: Instruction): Promise<Lowered> {
    const lowered = isInert(instruction)
      ? noChange("same-entry")
      : await this.#update(source, instruction);
    const [from, into] = [instruction.path, instruction.destination!]
      .map((path) => join(dirname(to.location), basename(this.overlay.tree.absolute(path))));
    if (from === into) return lowered;

    const node = this.need.changeable(source, "source") ??
      reject({ kind: "missing-source", path: source.path });
    const [before, after] = [from, into].map((at) => this.#version({ ...to, location: at }, node));
    return {
      ...lowered,
      verdict: { effects: lowered.verdict.effects ?? [] },
      steps: [...lowered.steps ?? [], { kind: "respell", place: to, from, to: into }],
      changed: { action: "M", path: to.path },
      change: { before: lowered.change?.before ?? before, after },
    };
  }

  #move(source: Place, to: Place, { index }: Instruction): Lowered {
    const { need, overlay } = this;
    const node = need.changeable(source, "source");
    const previous = need.changeable(to, "destination");
    if (!node) {
      const earlier = this.#moves.get(routeOf(source, to));
      if (!earlier || earlier.node !== previous) {
        reject({ kind: "missing-source", path: source.path });
      }
      return noChange("already-moved", [earlier.index]);
    }
    // A move would carry the content to a place where it can be read.
    need.permit("read", source);
    if (this.#leadsTo(source, to)) reject({ kind: "link-to-destination", path: source.path });

    const { directories, effects } = this.#put(to, node);
    overlay.set(source.location, undefined);
    this.#moves.set(routeOf(source, to), { index, node });
    if (node.target !== undefined) {
      const { path } = source;
      effects.unshift({ kind: "symlink-moved", path, destination: to.path, target: node.target });
    }
    const [before, after] = [source, to].map((place) => this.#version(place, node));
    return {
      verdict: { effects },
      steps: [...directories, { kind: "rename", place: to, source }],
      changed: { action: "M", path: to.path },
      change: { before, after, replaced: this.#version(to, previous) },
    };
  }

  async #updateAndMove(source: Place, to: Place, instruction: Instruction): Promise<Lowered> {
    const { need } = this;
    const old = need.changeable(source, "source");
    const previous = need.changeable(to, "destination");
    const { document } = need.text(source, "source");
    const { edited, notes } = await reviseText(source.path, document, instruction, this.options);
    need.writable(old, source);

    const bytes = encode(edited.content);
    const node = newFile(bytes, inheritance(old));
    const { directories, effects } = this.#put(to, node);
    this.overlay.set(source.location, undefined);
    this.#moves.set(routeOf(source, to), { index: instruction.index, node });
    const create: Step = { kind: "create", place: to, bytes, attributes: node.attributes };
    return {
      verdict: { effects: [...effects, ...symlinkRemoval(source, old!)] },
      steps: [...directories, create, { kind: "remove", place: source }],
      changed: { action: "M", path: to.path },
      change: {
        before: this.#version(source, old),
        after: this.#version(to, node),
        replaced: this.#version(to, previous),
      },
      notes,
    };
  }

  /** The last check of an add or a move, and its first change to the overlay. */
  #put(place: Place, node: Node): { directories: Step[]; effects: InstructionEffect[] } {
    const { need, overlay } = this;
    if (place.path.endsWith("/")) {
      reject({ kind: "not-permitted", detail: `${place.path} ends in a slash; name the file too` });
    }
    const previous = overlay.at(place.location);
    const parents = need.missingParents(place);
    need.writable(previous, place);
    for (const { location } of parents) {
      overlay.set(location, { type: "directory", links: 0, size: 0, attributes: {} });
    }
    overlay.set(place.location, node);
    return {
      directories: parents.map((place) => ({ kind: "make-directory", place })),
      effects: previous ? [replacement(place.path, previous, node)] : [],
    };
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

  #version({ location }: Place, node?: Node): FileVersion | undefined {
    if (!node) return undefined;
    const { keepChanges, checkSyntax, strict, agent } = this.options;
    const isWanted = (keepChanges || checkSyntax || strict || agent) &&
      node.type === "regular-file";
    return {
      path: this.overlay.tree.display(location),
      mode: node.attributes.mode ?? USUAL_MODE,
      target: node.target,
      bytes: isWanted && node.size <= MAX_FILE_BYTES ? this.need.peek(node) : undefined,
    };
  }
}

function noChange(reason: InstructionReason, relatedInstructions?: number[]): Lowered {
  return {
    verdict: { status: "no-change", reason, ...relatedInstructions && { relatedInstructions } },
  };
}

function symlinkRemoval({ path }: Place, { target }: Node): InstructionEffect[] {
  return target === undefined ? [] : [{ kind: "symlink-removed", path, target }];
}

function routeOf(source: Place, destination: Place): string {
  return `${source.location}\0${destination.location}`;
}
