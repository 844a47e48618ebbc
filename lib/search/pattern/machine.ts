// Matches by backtracking, as `RegExp` does, but never tries a step twice at one offset, so time
// grows with the pattern times the text. Lookaround and backreferences escape that rule, and get a
// budget. Neither V8 nor RE2 serves here: one cannot be stopped, and the other has no lookaround.
import { RequestError } from "../../fs/request_error.ts";
import type { MatchStep, Program } from "./program.ts";

// Each text earns steps, a short one more for its size. What is left over is kept, up to a point.
const RESERVE = 20_000_000;
const stepsEarnedBy = ({ length }: string) => Math.min(300 * length, 100_000) + 20 * length;

/** A way not yet tried: `step` at each offset from `at` down to `floor`. */
interface Alternative {
  step: MatchStep;
  at: number;
  floor: number;
  /** How much of the trail to keep. */
  trail: number;
}

export class Machine {
  #text = "";
  #slots: Int32Array;
  /** Pairs of a slot and its earlier value, to undo on the way back. */
  #trail: number[] = [];
  /** For each memo, a bit for each offset. */
  #tried: (Uint8Array | undefined)[] = [];
  #budget = RESERVE;

  /** `opening` stops at each offset where a match can start. */
  constructor(private readonly program: Program, private readonly opening?: RegExp) {
    this.#slots = new Int32Array(program.slots);
  }

  /** The slots of each match in turn. They hold until the next is asked for. */
  *matches(text: string): Generator<Int32Array> {
    this.#text = text;
    this.#tried = new Array(this.program.memos);
    this.#budget = this.program.isLinear
      ? Infinity
      : Math.min(this.#budget, RESERVE) + stepsEarnedBy(text);
    for (let from = 0; this.#find(from);) {
      const [start, end] = this.#slots;
      yield this.#slots;
      // The steps that led to this match did not fail, so the next match may take them too.
      for (const bits of this.#tried) if (bits) bits[end >> 3] &= ~(1 << (end & 7));
      from = end > start ? end : end + widthOf(text.codePointAt(end) ?? 0);
    }
  }

  #find(from: number): boolean {
    const text = this.#text;
    const { opening } = this;
    this.#slots.fill(-1);
    this.#trail.length = 0;
    for (let at = from; at <= text.length; at += widthOf(text.codePointAt(at) ?? 0)) {
      if (opening) {
        opening.lastIndex = at;
        if (!opening.test(text)) return false;
        at = opening.lastIndex;
        // V8 can stop between the halves of a surrogate pair.
        if (text.codePointAt(at - 1)! > 0xffff) continue;
      }
      if (this.#run(this.program.start, at)) return true;
    }
    return false;
  }

  /** A run that fails leaves the slots as it found them. */
  #run(step: MatchStep, at: number): boolean {
    const firstTrail = this.#trail.length;
    const alternatives: Alternative[] = [];
    while (step.op !== "match") {
      if (--this.#budget < 0) {
        throw new RequestError(
          "the pattern takes too long; simplify it, or do without lookaround and backreferences",
        );
      }
      at = this.#take(step, at, alternatives);
      if (at >= 0) {
        step = step.next;
        continue;
      }
      const alternative = alternatives.at(-1);
      this.#undo(alternative?.trail ?? firstTrail);
      if (!alternative) return false;
      ({ step, at } = alternative);
      if (at <= alternative.floor) alternatives.pop();
      else alternative.at -= widthOf(codePointBefore(this.#text, at));
    }
    return true;
  }

  /** The offset after one step, or -1 if it fails. */
  #take(
    step: Exclude<MatchStep, { op: "match" }>,
    at: number,
    alternatives: Alternative[],
  ): number {
    const text = this.#text;
    switch (step.op) {
      case "character": {
        if (at === (step.isBackward ? 0 : text.length)) return -1;
        const codePoint = step.isBackward ? codePointBefore(text, at) : text.codePointAt(at)!;
        if (!step.test(codePoint)) return -1;
        return step.isBackward ? at - widthOf(codePoint) : at + widthOf(codePoint);
      }
      case "run": {
        if (this.#wasTried(step.memo, at)) return -1;
        let [previous, end] = [at, at];
        while (end < text.length) {
          const codePoint = text.codePointAt(end)!;
          if (!step.test(codePoint) || this.#wasTried(step.memo, end + widthOf(codePoint))) break;
          previous = end;
          end += widthOf(codePoint);
        }
        this.#budget -= end - at;
        const trail = this.#trail.length;
        if (end > at) alternatives.push({ step: step.next, at: previous, floor: at, trail });
        return end;
      }
      case "fork":
        if (this.#wasTried(step.memo, at)) return -1;
        alternatives.push({ step: step.otherwise, at, floor: at, trail: this.#trail.length });
        return at;
      case "assert":
        step.regex.lastIndex = at;
        return step.regex.test(text) ? at : -1;
      case "save":
      case "clear":
        this.#trail.push(step.slot, this.#slots[step.slot]);
        this.#slots[step.slot] = step.op === "save" ? at : -1;
        return at;
      case "advanced":
        return this.#slots[step.slot] === at ? -1 : at;
      case "look":
        return this.#run(step.body, at) === step.isNegated ? -1 : at;
      case "again": {
        const [start, end] = [this.#slots[step.slot], this.#slots[step.slot + 1]];
        if (start < 0 || end < 0) return at;
        const to = step.isBackward ? at - (end - start) : at + (end - start);
        if (to < 0 || to > text.length) return -1;
        this.#budget -= (end - start) >> 3;
        const [caught, here] = [text.slice(start, end), text.substring(at, to)];
        if (caught === here) return to;
        return step.ignoreCase && caught.toLowerCase() === here.toLowerCase() ? to : -1;
      }
    }
  }

  /** Also marks it as tried. */
  #wasTried(memo: number, at: number): boolean {
    if (memo < 0) return false;
    const bits = this.#tried[memo] ??= new Uint8Array((this.#text.length >> 3) + 1);
    const before = bits[at >> 3];
    return (bits[at >> 3] |= 1 << (at & 7)) === before;
  }

  #undo(length: number): void {
    const trail = this.#trail;
    while (trail.length > length) {
      const value = trail.pop()!;
      this.#slots[trail.pop()!] = value;
    }
  }
}

function widthOf(codePoint: number): number {
  return codePoint > 0xffff ? 2 : 1;
}

function codePointBefore(text: string, at: number): number {
  const pair = text.codePointAt(at - 2) ?? 0;
  return pair > 0xffff ? pair : text.charCodeAt(at - 1);
}
