import type { Document } from "../../text/document.ts";
import type { Budget } from "../files/budget.ts";
import type { Body } from "../files/pending_files.ts";
import { isOneLine, type LinesTarget, type Target, type TextTarget } from "../input/command.ts";
import type { Patterns } from "./matches.ts";
import { NumberFinder } from "./numbers.ts";
import type { Remembered } from "./remembered.ts";
import { Repair } from "./repair.ts";
import { type Lines, RowFinder } from "./rows.ts";
import { type Resolution, spanOf, TextFinder } from "./texts.ts";

/** Finds what targets denote in one file's baseline. Each kind has a finder of its own. */
export class Targets {
  readonly repair: Repair;
  readonly rows: RowFinder;
  readonly numbers: NumberFinder;
  readonly texts: TextFinder;
  #baseline: Document;

  constructor(body: Body, remembered: Remembered, patterns: Patterns, budget: Budget) {
    this.#baseline = body.baseline;
    this.repair = new Repair(body);
    this.rows = new RowFinder(body, this.repair, remembered);
    this.numbers = new NumberFinder(body, remembered.history);
    this.texts = new TextFinder(body, this.repair, patterns, budget);
  }

  /** No target at all is the start of a new file. `tag` is that of the command's `in`. */
  async resolve(target: Target | undefined, tag?: string): Promise<Resolution> {
    const end = this.#baseline.text.length;
    switch (target?.kind) {
      case undefined:
      case "file":
        if (target && tag !== undefined) this.numbers.version(tag, []);
        return { spans: [{ start: 0, end }], doubts: [] };
      case "eof":
        return { spans: [{ start: end, end }], doubts: [] };
      case "text":
        return await this.#resolveText(target, tag);
      default: {
        const lines = this.#lines(target!, tag, false);
        return { spans: [spanOf(this.#baseline, lines)], doubts: lines.doubts };
      }
    }
  }

  #resolveText(target: TextTarget, tag?: string): Promise<Resolution> {
    const { texts } = this;
    const { place } = target;
    if (place?.kind === "row") {
      const anchor = this.rows.anchor(place.row);
      return anchor ? texts.fromAnchor(target, anchor) : texts.withoutAnchor(target, place.row);
    }
    const lines = place && this.#lines(place, tag, true);
    return isOneLine(place) ? texts.onLine(target, lines!) : texts.within(target, lines);
  }

  #lines(target: LinesTarget, tag: string | undefined, hasText: boolean): Lines {
    return target.kind === "numbers"
      ? this.numbers.lines(target, tag, hasText)
      : this.rows.lines(target);
  }
}
