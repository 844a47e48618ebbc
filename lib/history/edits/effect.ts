import type { Plan } from "../../change/write/execute.ts";
import { type Image, isWrite, locationsOf, type Step } from "../../change/step.ts";
import { MAX_FILE_BYTES } from "../../text/limits.ts";
import { compose, type LineMap } from "../../text/line_map.ts";
import { append, cached, groupBy, sum } from "../../text/lists.ts";
import { digestOf } from "../store/digest.ts";
import { isChange, isRead, type State, stateAt, type Transition } from "./transitions.ts";

/** How the content that is at a location was made from one that was there at the start. */
interface Descent {
  origin: string;
  /** Absent if the lines are as they were. */
  lines?: LineMap;
}

/** A plan's net effect, worked out before its first write. */
export class Effect {
  readonly transitions: Transition[] = [];
  /** What undo and redo will need, by version. */
  readonly images = new Map<string, Uint8Array>();
  /** Why some old content, which is not merely moved, cannot be kept. */
  readonly whyUnkept?: string;
  #descents = new Map<string, Descent | undefined>();
  #fits: boolean;

  constructor(private readonly plan: Plan, room: number) {
    const { tree, observed } = plan.overlay;
    const steps = plan.batches.flatMap(({ steps }) => steps);
    const touching = new Map<string, Step[]>();
    for (const step of steps) {
      for (const location of locationsOf(step)) append(touching, location, step);
      this.#trace(step);
    }
    this.#forgetSharedLines(steps);
    const sizeOf = (image?: Pick<Image, "size">) =>
      image && image.size <= MAX_FILE_BYTES ? image.size : 0;
    const oldSize = sum([...touching.keys()], (location) => sizeOf(observed.get(location)?.entry));
    this.#fits = oldSize + sum(steps.filter(isWrite), ({ after }) => sizeOf(after)) <= room;

    for (const [location, own] of touching) {
      const before = observed.get(location)?.entry && this.#stateAt(location);
      if (this.#fits && before && isRead(before)) {
        this.images.set(before.version!, tree.read(location));
      }
      this.#add(location, before, own);
    }
    const moved = new Set(this.transitions.map(({ after }) => after?.version));
    const lost = this.transitions.find(({ before }) =>
      before?.version && !moved.has(before.version) && !this.images.has(before.version)
    );
    if (!lost) return;
    this.whyUnkept = this.#fits && tree.entry(lost.location)!.size <= MAX_FILE_BYTES
      ? `${tree.display(lost.location)} could not be read`
      : "it is too large for the history";
  }

  /** Where the lines of a file went. Undefined if its new content was not made from an old one. */
  descentOf(location: string): Descent | undefined {
    return this.#descents.get(location);
  }

  #add(location: string, before: State | undefined, steps: readonly Step[]): void {
    const image = this.plan.overlay.at(location);
    const after = this.#stateOf(image);
    if (this.#fits && image?.bytes) this.images.set(digestOf(image.bytes), image.bytes);
    const between = steps.slice(0, -1).map((step) =>
      step.location === location && this.#stateOf(step.after) || null
    );
    if (!isChange({ before, after }) && between.length === 0) return;
    const from = this.#descents.get(location)?.origin;
    this.transitions.push({
      location,
      before,
      after,
      inode: before && this.plan.overlay.tree.entry(location)!.id,
      from: from === location ? undefined : from,
      inPlace: steps.some((step) => isWrite(step) && step.way === "in-place") || undefined,
      between: between.length > 0 ? between : undefined,
    });
  }

  #stateOf(image?: Image): State | undefined {
    if (image?.type !== "regular-file") return image && { type: image.type, target: image.target };
    const { origin, bytes } = image;
    const isAsFound = origin && (!bytes || bytes === this.plan.overlay.observed.get(origin)?.bytes);
    const version = isAsFound ? this.#stateAt(origin)!.version : digestOf(bytes!);
    return { type: image.type, ...image.attributes, version };
  }

  /** An edit that is too large to keep reads no file for the history's sake. */
  #stateAt(location: string): State | undefined {
    const { tree, observed } = this.plan.overlay;
    return stateAt(tree, location, this.#fits || observed.get(location)?.bytes !== undefined);
  }

  /** A file that is edited under two of its hard links changes behind the back of each. */
  #forgetSharedLines(steps: readonly Step[]): void {
    const shared = steps.filter(({ kind, before }) => kind === "rewrite" && before!.links > 1);
    for (const edits of groupBy(shared, ({ before }) => before!.origin).values()) {
      if (edits.every(({ location }) => location === edits[0].location)) continue;
      for (const { location } of edits) {
        const descent = this.#descents.get(location);
        if (descent) descent.lines = [];
      }
    }
  }

  #trace(step: Step): void {
    const descentAt = (origin: string) =>
      cached(this.#descents, origin, (): Descent | undefined => ({ origin }));
    const { location } = step;
    if (step.kind === "rename") {
      this.#descents.set(location, descentAt(step.source)).set(step.source, undefined);
    } else if (isWrite(step)) {
      const source = step.kind === "rewrite" ? location : step.source?.location;
      const old = source === undefined ? undefined : descentAt(source);
      const lines = old && step.lines?.();
      const whole = old?.lines && lines ? compose(old.lines, lines) : lines;
      this.#descents.set(location, old && { origin: old.origin, lines: whole ?? [] });
    } else if (step.kind === "remove") this.#descents.set(location, undefined);
    else descentAt(location);
  }
}
