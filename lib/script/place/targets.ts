import type { Document, Span } from "../../text/document.ts";
import { lazily } from "../../text/lazy.ts";
import type { Budget } from "../files/budget.ts";
import type { Body } from "../files/pending_files.ts";
import {
  isOneLine,
  type LinesTarget,
  placesOf,
  type Target,
  type TextTarget,
} from "../input/command.ts";
import type { Patterns } from "./matches.ts";
import { NumberFinder } from "./numbers.ts";
import type { Remembered } from "./remembered.ts";
import { Repair } from "./repair.ts";
import { type FoundLines, RowFinder } from "./rows.ts";
import type { FoundSymbol } from "./symbols.ts";
import { type Resolution, TextFinder } from "./texts.ts";

const loadSymbols = lazily(() => import("./symbols.ts"));

/** Finds what targets denote in one file's baseline. Each kind has a finder of its own. */
export class Targets {
  readonly repair: Repair;
  readonly rows: RowFinder;
  readonly numbers: NumberFinder;
  readonly texts: TextFinder;
  #baseline: Document;

  constructor(
    private readonly body: Body,
    private readonly context: Remembered & { signal?: AbortSignal },
    patterns: Patterns,
    budget: Budget,
  ) {
    this.#baseline = body.baseline;
    this.repair = new Repair(body);
    this.rows = new RowFinder(body, this.repair, context);
    this.numbers = new NumberFinder(body, context.history);
    this.texts = new TextFinder(body, this.repair, patterns, budget, context.signal);
  }

  /** No target at all is the start of a new file. `tag` is that of the command's `in`. */
  async resolve(
    target: Target | undefined,
    tag: string | undefined,
    needsNoRead: boolean,
  ): Promise<Resolution> {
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
      case "key":
        throw new Error("keys are found together, once the script has ended");
      default:
        return await this.#resolveLines(placesOf(target), tag, needsNoRead);
    }
  }

  /** In the order of the text. Places that overlap make one span. */
  async #resolveLines(
    places: readonly LinesTarget[],
    tag: string | undefined,
    needsNoRead: boolean,
  ): Promise<Resolution> {
    const found = [];
    for (const place of places) found.push(await this.#lines(place, tag, needsNoRead));
    const spans: Span[] = [];
    for (const lines of found.sort((a, b) => a.first - b.first)) {
      const [span, previous] = [this.#baseline.spanOf(lines), spans.at(-1)];
      if (previous && span.start < previous.end) previous.end = Math.max(previous.end, span.end);
      else spans.push(span);
    }
    const symbols = found.flatMap(({ symbol }) => symbol ?? []);
    return { spans, doubts: found.flatMap(({ doubts }) => doubts), symbols };
  }

  async #resolveText(target: TextTarget, tag?: string): Promise<Resolution> {
    const { texts } = this;
    const { place } = target;
    if (place?.kind === "row") {
      const anchor = this.rows.anchor(place.row);
      return anchor ? texts.fromAnchor(target, anchor) : texts.withoutAnchor(target, place.row);
    }
    const lines = place && await this.#lines(place, tag, true);
    return isOneLine(place) ? texts.onLine(target, lines!) : texts.within(target, lines);
  }

  async #lines(
    target: LinesTarget,
    tag: string | undefined,
    needsNoRead: boolean,
  ): Promise<FoundLines & { symbol?: FoundSymbol }> {
    if (target.kind === "numbers") return this.numbers.lines(target, tag, needsNoRead);
    if (target.kind !== "symbol") return this.rows.lines(target);
    const { symbolIn } = await loadSymbols();
    const symbol = await symbolIn(this.body, target.name, this.context.signal);
    const { first, last } = symbol.entry;
    if (tag !== undefined) this.numbers.requireUnchanged(symbol.entry, tag);
    return { first, last, doubts: [], symbol };
  }
}
