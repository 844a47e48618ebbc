import type { Span } from "./document.ts";
import { nextSpan, partitionPoint } from "./lists.ts";

/** Puts `text` in place of a span. */
export interface Splice extends Span {
  text: string;
}

/** The result of applying splices, which must be in order and must not overlap. */
export class Spliced<S extends Splice = Splice> {
  readonly text: string;
  /** Where each splice's text lies in the result. */
  readonly extents: Span[] = [];

  constructor(original: string, readonly splices: readonly S[]) {
    const parts: string[] = [];
    let copied = 0;
    let length = 0;
    for (const { start, end, text } of splices) {
      parts.push(original.slice(copied, start), text);
      length += start - copied;
      this.extents.push({ start: length, end: length += text.length });
      copied = end;
    }
    parts.push(original.slice(copied));
    this.text = parts.join("");
  }

  /** Where the original character at `offset` went, or undefined if it was replaced. */
  survivor(offset: number): number | undefined {
    const next = partitionPoint(this.splices.length, (i) => this.splices[i].end <= offset);
    if (this.splices[next]?.start <= offset) return undefined;
    return next === 0 ? offset : offset - this.splices[next - 1].end + this.extents[next - 1].end;
  }

  /** Whether new text, or the place of a deletion, lies within a span of the result. */
  touches({ start, end }: Span): boolean {
    return nextSpan(this.extents, start)?.start < end;
  }
}
