import { type Document, formatRow, type Row, type Span } from "../../text/document.ts";
import { MAX_EDITS } from "../../text/limits.ts";
import { take } from "../../text/lists.ts";
import { type CommandDoubt, Refusal } from "../fault.ts";
import { type Budget, refuseTooManyEdits } from "../files/budget.ts";
import type { Body } from "../files/pending_files.ts";
import type { Target, TextTarget } from "../input/command.ts";
import { anchorDoubts, furtherMatch, overlappingMatch } from "./match_doubts.ts";
import { type Match, type Patterns, searchFor } from "./matches.ts";
import type { Remembered } from "./remembered.ts";
import { Repair } from "./repair.ts";
import { type Lines, RowFinder } from "./rows.ts";

export interface Resolution {
  spans: Match[];
  doubts: CommandDoubt[];
}

/** Finds what targets denote in one file's baseline. */
export class Targets {
  readonly repair: Repair;
  readonly rows: RowFinder;
  #baseline: Document;

  constructor(
    body: Body,
    remembered: Remembered,
    private readonly patterns: Patterns,
    private readonly budget: Budget,
  ) {
    this.#baseline = body.baseline;
    this.repair = new Repair(body);
    this.rows = new RowFinder(body, this.repair, remembered);
  }

  /** No target at all is the start of a new file. */
  resolve(target?: Target): Resolution {
    const end = this.#baseline.text.length;
    switch (target?.kind) {
      case undefined:
      case "file":
        return { spans: [{ start: 0, end }], doubts: [] };
      case "eof":
        return { spans: [{ start: end, end }], doubts: [] };
      case "text":
        return this.#resolveText(target);
      default: {
        const lines = this.rows.lines(target!);
        return { spans: [this.#spanOf(lines)], doubts: lines.doubts };
      }
    }
  }

  /** By default, all the matches in the file. */
  find({ needle }: TextTarget, limit = Infinity, lines?: Lines): Match[] {
    const within = lines ? this.#spanOf(lines) : { start: 0, end: this.#baseline.text.length };
    const matches = searchFor(needle, this.patterns)(this.#baseline, within);
    const found = take(matches, Math.min(limit, MAX_EDITS + 2));
    if (found.length > MAX_EDITS + 1) refuseTooManyEdits();
    const reached = found.length === limit ? found.at(-1)!.end : within.end;
    this.budget.spendOnSearch(reached - within.start);
    return found;
  }

  #spanOf({ first, last }: Lines): Span {
    return { start: this.#baseline.start(first), end: this.#baseline.start(last + 1) };
  }

  #resolveText(target: TextTarget): Resolution {
    const { place, count } = target;
    if (place?.kind === "row") return this.#resolveAnchored(target, place.row);
    const range = place && this.rows.lines(place);
    const wanted = count === "all" ? Infinity : count;
    const spans = this.#require(target, this.find(target, wanted + 1, range), range);
    const further = this.#further(target, spans[0], spans.splice(wanted)[0]);
    return { spans, doubts: [...range?.doubts ?? [], ...further] };
  }

  #resolveAnchored(target: TextTarget, row: Row): Resolution {
    const baseline = this.#baseline;
    const anchor = this.rows.anchor(row);
    if (!anchor) return this.#withoutAnchor(target, row);
    const lines = { ...anchor, last: baseline.lineCount - 1 };
    const wanted = target.count === "all" ? Infinity : target.count;
    const spans = this.#require(target, this.find(target, wanted, lines), lines);
    const doubts = [
      ...anchor.doubts,
      ...anchorDoubts(this.repair.file, anchor.first, target, spans),
      ...this.#further(target, spans[0], this.#secondOnLine(target, spans[0], anchor)),
    ];
    return { spans, doubts };
  }

  /** An anchor that does not resolve is needless if the file has just the matches asked for. */
  #withoutAnchor(target: TextTarget, anchor: Row): Resolution {
    const { count } = target;
    const spans = count === "all" ? [] : this.find(target, count + 1);
    if (spans.length !== count) throw new Refusal(this.repair.unresolvedRow(anchor, "anchor"));
    const at = this.#baseline.lineNear(spans[0].start);
    const doubt: CommandDoubt = {
      kind: "anchor-ignored",
      reason: "row-stale",
      line: at + 1,
      fact: `the stale anchor ${formatRow(anchor)} was ignored`,
      advice: "use a current row",
      context: this.repair.rowsAround(at, "the text is first found at"),
    };
    return { spans, doubts: [doubt, ...this.#further(target, spans[0])] };
  }

  #require(target: TextTarget, found: Match[], lines?: Lines): Match[] {
    if (found.length >= (target.count === "all" ? 1 : target.count)) return found;
    throw new Refusal(this.repair.missingOccurrence(target, found.length, lines));
  }

  /** The doubt about a text that has a `next` match, or one that overlaps its `first`. */
  #further(target: TextTarget, first: Span, next?: Span): CommandDoubt[] {
    const overlap = target.isUncounted &&
      overlappingMatch(this.#baseline.text, target.needle, first);
    const further = overlap || next;
    return further ? [furtherMatch(this.repair.file, first, further)] : [];
  }

  /** An anchor picks a line, but not one of the matches on it. */
  #secondOnLine(target: TextTarget, first: Span, anchor: Lines): Span | undefined {
    const baseline = this.#baseline;
    if (!target.isUncounted || baseline.lineNear(first.start) !== anchor.first) return undefined;
    return this.find(target, 2, { ...anchor, last: baseline.lineNear(first.end) })
      .slice(1).find(({ start }) => baseline.lineNear(start) === anchor.first);
  }
}
