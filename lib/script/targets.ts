import { type Document, type Span, withCrlf } from "../text/document.ts";
import { MAX_EDITS } from "../text/limits.ts";
import type { Note } from "../text/note.ts";
import { formatRow, type Row, rowsOf, type Target } from "./command.ts";
import { type Fault, Refusal, refuse } from "./fault.ts";
import type { Body } from "./pending_files.ts";
import { Repair } from "./repair.ts";

/** A liberty taken with a target: a note as a rule, and under `--strict` a refusal. */
export interface Liberty {
  note: Note;
  refusal: Fault;
}

export interface Resolution {
  spans: Span[];
  liberties: Liberty[];
}

export const TOO_MANY_EDITS: Fault = {
  reason: "other",
  message: `the script passes the limit of ${MAX_EDITS} edited places; split it`,
};

/** Finds what targets denote in one file's baseline. */
export class Targets {
  readonly repair: Repair;
  #baseline: Document;

  constructor(private readonly body: Body) {
    this.#baseline = body.baseline;
    this.repair = new Repair(body);
  }

  resolve(target: Target): Resolution {
    if (target.kind === "text") return this.#resolveText(target);
    const baseline = this.#baseline;
    const rows = rowsOf(target);
    if (!rows) {
      return { spans: [{ start: baseline.text.length, end: baseline.text.length }], liberties: [] };
    }
    const isRange = target.kind === "range";
    const first = this.#find(rows[0]);
    const last = isRange ? this.#find(rows[1]) : first;
    if (first === undefined || last === undefined) {
      const { repair } = this;
      throw new Refusal(
        isRange ? repair.unresolvedRange(rows, [first, last]) : repair.unresolvedRow(rows[0]),
      );
    }
    if (first > last) {
      refuse(
        "target-order",
        `the range starts at line ${first + 1} and ends at line ${last + 1}; ` +
          "write the upper row first",
      );
    }
    const liberties = this.#relocation(rows[0], first);
    if (isRange) liberties.push(...this.#relocation(rows[1], last));
    return { spans: [{ start: baseline.start(first), end: baseline.start(last + 1) }], liberties };
  }

  /** Tries the line itself, then the only line with the hash, then the line number after edits. */
  #find({ line, hash }: Row): number | undefined {
    const baseline = this.#baseline;
    if (line <= baseline.lineCount && baseline.hash(line - 1) === hash) return line - 1;
    const twins = baseline.linesWithHash(hash);
    if (twins.length <= 1) return twins[0];
    const shifted = this.body.edits.untouchedLineAt(line - 1);
    return shifted !== undefined && baseline.hash(shifted) === hash ? shifted : undefined;
  }

  #relocation(row: Row, line: number): Liberty[] {
    if (line === row.line - 1) return [];
    const message = `row ${formatRow(row)} was found at line ${line + 1}`;
    return [{
      note: { kind: "row-relocated", line: line + 1, message },
      refusal: {
        reason: "row-stale",
        message: `${message}, which --strict refuses; write ${this.#baseline.row(line)}`,
      },
    }];
  }

  #resolveText({ anchor, literal, count }: Target & { kind: "text" }): Resolution {
    const baseline = this.#baseline;
    const line = anchor && this.#find(anchor);
    const needle = literal.includes("\n") && baseline.isCrlf ? withCrlf(literal) : literal;
    // Without a verified anchor it matters whether there is one match more than was asked for.
    const spans = line === undefined
      ? findAll(baseline.text, needle, 0, count + 1)
      : findAll(baseline.text, needle, baseline.start(line), count);

    if (anchor && line === undefined) {
      if (spans.length !== count) throw new Refusal(this.repair.unresolvedRow(anchor, "anchor"));
      const at = baseline.lineAt(spans[0].start);
      const message = `the stale anchor ${formatRow(anchor)} was ignored`;
      const refusal: Fault = {
        reason: "row-stale",
        message: `anchor ${formatRow(anchor)} is stale, which --strict refuses; use a current row`,
        context: this.repair.rowsAround(at, "the literal is first found at"),
      };
      const note: Note = { kind: "anchor-ignored", line: at + 1, message };
      return { spans, liberties: [{ note, refusal }] };
    }
    if (spans.length < count) {
      throw new Refusal(this.repair.missingOccurrence(literal, count, spans.length, line));
    }
    if (anchor) return { spans, liberties: this.#relocation(anchor, line!) };
    const further = spans.length > count ? [this.#furtherMatch(spans.pop()!, spans[0])] : [];
    return { spans, liberties: further };
  }

  #furtherMatch(further: Span, first: Span): Liberty {
    const baseline = this.#baseline;
    const line = baseline.lineAt(further.start) + 1;
    const anchor = baseline.row(baseline.lineAt(first.start));
    return {
      note: { kind: "further-matches", line, message: "a further match was left alone" },
      refusal: {
        reason: "other",
        message: `the literal also matches at line ${line}, which --strict refuses; raise the ` +
          `count, or put a row before it (the first match is at ${anchor})`,
      },
    };
  }
}

function findAll(text: string, needle: string, from: number, limit: number): Span[] {
  const spans: Span[] = [];
  for (let start; spans.length < limit && (start = text.indexOf(needle, from)) >= 0;) {
    if (spans.length > MAX_EDITS) throw new Refusal(TOO_MANY_EDITS);
    spans.push({ start, end: from = start + needle.length });
  }
  return spans;
}
