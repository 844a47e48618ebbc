import { type Document, formatRow, type Row, type Span } from "../../text/document.ts";
import { previewRow } from "../../text/escape.ts";
import { MAX_EDITS } from "../../text/limits.ts";
import { take } from "../../text/lists.ts";
import { type Budget, refuseTooManyEdits } from "../files/budget.ts";
import type { Remembered } from "./remembered.ts";
import type { Target, TextTarget } from "../input/command.ts";
import { type Liberty, Refusal } from "../fault.ts";
import { type Match, type Patterns, searchFor } from "./matches.ts";
import type { Body } from "../files/pending_files.ts";
import { Repair } from "./repair.ts";
import { type Lines, RowFinder } from "./rows.ts";
import { anchorSlips } from "./anchor_doubts.ts";

export interface Resolution {
  spans: Match[];
  liberties: Liberty[];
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
        return { spans: [{ start: 0, end }], liberties: [] };
      case "eof":
        return { spans: [{ start: end, end }], liberties: [] };
      case "text":
        return this.#resolveText(target);
      default: {
        const lines = this.rows.lines(target!);
        return { spans: [this.#spanOf(lines)], liberties: lines.liberties };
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
    const further = spans.length > wanted ? [this.#furtherMatch(spans.pop()!, spans[0])] : [];
    return { spans, liberties: [...range?.liberties ?? [], ...further] };
  }

  #resolveAnchored(target: TextTarget, row: Row): Resolution {
    const baseline = this.#baseline;
    const anchor = this.rows.anchor(row);
    if (!anchor) return this.#withoutAnchor(target, row);
    const lines = { ...anchor, last: baseline.lineCount - 1 };
    const wanted = target.count === "all" ? Infinity : target.count;
    const spans = this.#require(target, this.find(target, wanted, lines), lines);
    const slips = anchorSlips(baseline, anchor.first, target, spans);
    return { spans, liberties: [...anchor.liberties, ...slips] };
  }

  /** An anchor that does not resolve is needless if the file has just the matches asked for. */
  #withoutAnchor(target: TextTarget, anchor: Row): Resolution {
    const { count } = target;
    const spans = count === "all" ? [] : this.find(target, count + 1);
    if (spans.length !== count) throw new Refusal(this.repair.unresolvedRow(anchor, "anchor"));
    const at = this.#baseline.lineNear(spans[0].start);
    const message = `the stale anchor ${formatRow(anchor)} was ignored`;
    const liberty: Liberty = {
      note: { kind: "anchor-ignored", line: at + 1, message },
      refusal: (flag) => ({
        reason: "row-stale",
        message: `anchor ${formatRow(anchor)} is stale, which ${flag} refuses; use a current row`,
        context: this.repair.rowsAround(at, "the text is first found at"),
      }),
    };
    return { spans, liberties: [liberty] };
  }

  #require(target: TextTarget, found: Match[], lines?: Lines): Match[] {
    if (found.length >= (target.count === "all" ? 1 : target.count)) return found;
    throw new Refusal(this.repair.missingOccurrence(target, found.length, lines));
  }

  #furtherMatch(further: Span, first: Span): Liberty {
    const baseline = this.#baseline;
    const lines = [first, further].map(({ start }) => baseline.lineNear(start));
    const line = lines[1] + 1;
    return {
      note: { kind: "further-matches", line, message: "a further match was left alone" },
      refusal: (flag) => ({
        reason: "other",
        message: `the text also matches at line ${line}, which ${flag} refuses; write all after ` +
          `it, or put a row before it (the first match is at ${baseline.row(lines[0])})`,
        context: [...new Set(lines)].map((line) => previewRow(baseline, line)),
      }),
    };
  }
}
