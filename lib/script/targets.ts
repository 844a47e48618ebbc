import { type Document, type Span, withCrlf } from "../text/document.ts";
import { MAX_EDITS } from "../text/limits.ts";
import type { Note } from "../text/note.ts";
import { formatRow, type Target } from "./command.ts";
import { type Fault, type Liberty, Refusal } from "./fault.ts";
import type { Memories } from "./memories.ts";
import type { Body } from "./pending_files.ts";
import { Repair } from "./repair.ts";
import { RowFinder } from "./rows.ts";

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
  readonly rows: RowFinder;
  #baseline: Document;

  constructor(body: Body, memories: Memories) {
    this.#baseline = body.baseline;
    this.repair = new Repair(body);
    this.rows = new RowFinder(body, this.repair, memories);
  }

  resolve(target: Target): Resolution {
    if (target.kind === "text") return this.#resolveText(target);
    const baseline = this.#baseline;
    if (target.kind === "eof") {
      return { spans: [{ start: baseline.text.length, end: baseline.text.length }], liberties: [] };
    }
    const { first, last, liberties } = this.rows.lines(target);
    return { spans: [{ start: baseline.start(first), end: baseline.start(last + 1) }], liberties };
  }

  #resolveText({ anchor, literal, count }: Target & { kind: "text" }): Resolution {
    const baseline = this.#baseline;
    const anchored = anchor && this.rows.anchor(anchor);
    const line = anchored?.first;
    const needle = literal.includes("\n") && baseline.isCrlf ? withCrlf(literal) : literal;
    // Without a verified anchor it matters whether there is one match more than was asked for.
    const spans = line === undefined
      ? findAll(baseline.text, needle, 0, count + 1)
      : findAll(baseline.text, needle, baseline.start(line), count);

    if (anchor && line === undefined) {
      if (spans.length !== count) throw new Refusal(this.repair.unresolvedRow(anchor, "anchor"));
      const at = baseline.lineAt(spans[0].start);
      const message = `the stale anchor ${formatRow(anchor)} was ignored`;
      const refusal = (flag: string): Fault => ({
        reason: "row-stale",
        message: `anchor ${formatRow(anchor)} is stale, which ${flag} refuses; use a current row`,
        context: this.repair.rowsAround(at, "the literal is first found at"),
      });
      const note: Note = { kind: "anchor-ignored", line: at + 1, message };
      return { spans, liberties: [{ note, refusal }] };
    }
    if (spans.length < count) {
      throw new Refusal(this.repair.missingOccurrence(literal, count, spans.length, line));
    }
    if (anchored) return { spans, liberties: anchored.liberties };
    const further = spans.length > count ? [this.#furtherMatch(spans.pop()!, spans[0])] : [];
    return { spans, liberties: further };
  }

  #furtherMatch(further: Span, first: Span): Liberty {
    const baseline = this.#baseline;
    const line = baseline.lineAt(further.start) + 1;
    const anchor = baseline.row(baseline.lineAt(first.start));
    return {
      note: { kind: "further-matches", line, message: "a further match was left alone" },
      refusal: (flag) => ({
        reason: "other",
        message: `the literal also matches at line ${line}, which ${flag} refuses; raise the ` +
          `count, or put a row before it (the first match is at ${anchor})`,
      }),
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
