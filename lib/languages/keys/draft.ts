import { Document } from "../../text/document.ts";
import { type Splice, Spliced } from "../../text/splice.ts";

/** A splice of the baseline, and the operation that made it. */
interface Change extends Splice {
  operation: number;
}

/** A text that is edited in steps, and the splices that make it of its baseline in one. */
export class Draft {
  /** The `changes` are in order, and no two touch. */
  constructor(readonly document: Document, readonly changes: Change[] = []) {}

  /** Applies splices of the present text. They may overlap in what they remove, and have LF. */
  with(splices: readonly Splice[], operation: number): Draft {
    const { document } = this;
    let reached = 0;
    const ordered = splices.toSorted((a, b) => a.start - b.start).map(({ start, end, text }) => ({
      start: Math.max(start, reached),
      end: reached = Math.max(end, reached),
      text: text.replaceAll("\n", document.endingAt(document.lineNear(start))),
    })).filter(({ start, end, text }) => text !== document.text.slice(start, end));
    const { text } = new Spliced(document.text, ordered);
    const next = new Draft(new Document(text), [...this.changes]);
    for (const splice of ordered.toReversed()) next.#record(splice, operation);
    return next;
  }

  /** Where an offset of the present text lay in the baseline. */
  baselineOffset(offset: number): number {
    for (const change of this.changes) {
      if (offset < change.start) break;
      offset = Math.max(change.start, offset - growthOf(change));
    }
    return offset;
  }

  /** A splice becomes one with the changes that it touches. */
  #record({ start, end, text }: Splice, operation: number): void {
    const { changes } = this;
    const presentEnd = (change: Change, shift: number) => change.start + shift + change.text.length;
    let shift = 0;
    let first = 0;
    while (first < changes.length && presentEnd(changes[first], shift) < start) {
      shift += growthOf(changes[first++]);
    }
    const joined = { start: start - shift, end: end - shift, text, operation };
    let past = first;
    for (; past < changes.length && changes[past].start + shift <= end; past++) {
      const change = changes[past];
      const at = change.start + shift;
      shift += growthOf(change);
      joined.start = Math.min(joined.start, change.start);
      joined.end = Math.max(change.end, end - shift);
      joined.text = change.text.slice(0, Math.max(0, start - at)) + joined.text +
        change.text.slice(end - at);
      joined.operation = Math.min(joined.operation, change.operation);
    }
    changes.splice(first, past - first, joined);
  }
}

function growthOf({ start, end, text }: Splice): number {
  return text.length - (end - start);
}
