import { grammarOfPath } from "../../../languages/languages.ts";
import type { Span } from "../../../text/document.ts";
import { ascending, partitionPoint } from "../../../text/lists.ts";
import type { EditGroup } from "../../input/instruction.ts";
import type { LineSearch } from "../line_index.ts";
import { fenceGrammarOf, Markdown } from "./markdown.ts";
import { Rewrapped } from "./rewrapped.ts";

/** Finds every place in one file where an edit group could belong. It prefers none. */
export class Candidates {
  #markdown?: Markdown;
  #rewrapped: Rewrapped;

  constructor(private readonly search: LineSearch, signal?: AbortSignal) {
    // Not MDX, in which what looks like a table or a paragraph can be code.
    this.#markdown = /\.(md|markdown)$/i.test(search.file.path) ? new Markdown(search) : undefined;
    this.#rewrapped = new Rewrapped(search.document, signal);
  }

  /** In file order, each once. */
  async of(group: EditGroup): Promise<Span[]> {
    const { length } = group.removed;
    const isAllowed = this.#filterFor(group);
    const starts = length === 0 ? this.#insertionPoints(group) : this.#hits(group.removed);
    const found = starts.map((start) => ({ start, end: start + length })).filter(isAllowed);
    if (length === 0) return found;
    // Not a Set: a file can have more equal lines than one can hold.
    const isFound = ({ start, end }: Span) =>
      end - start === length &&
      starts[partitionPoint(starts.length, (i) => starts[i] < start)] === start;
    const rewrapped = await this.#tokenHits(group, (span) => isAllowed(span) && !isFound(span));
    return found.concat(rewrapped).sort((a, b) => a.start - b.start || a.end - b.end);
  }

  #filterFor({ chunk, isLast, below }: EditGroup): (span: Span) => boolean {
    const { anchor, endOfFile } = chunk;
    const anchorLine = anchor === undefined
      ? -1
      : this.search.loosest.placesOf(anchor)[0] ?? this.search.linesStartingWith(anchor)[0] ?? -1;
    const end = this.search.document.lineCount - below.length;
    return (span) => span.start > anchorLine && (!(endOfFile && isLast) || span.end === end);
  }

  #insertionPoints({ chunk, above, below, isLast }: EditGroup): number[] {
    const hitsOf = (line?: string) => line === undefined ? [] : this.#hits([line]);
    const isAppended = chunk.endOfFile && isLast && above.length + below.length === 0;
    return ascending([
      ...[...hitsOf(above.at(-1)?.text), ...this.#anchorHits(chunk.anchor)].map((line) => line + 1),
      ...hitsOf(below[0]?.text),
      ...isAppended ? [this.search.document.lineCount] : [],
    ]);
  }

  #anchorHits(anchor?: string): readonly number[] {
    if (anchor === undefined) return [];
    const whole = this.#hits([anchor]);
    if (whole.length > 0 || this.search.has(anchor)) return whole;
    const starts = this.search.linesStartingWith(anchor);
    return starts.length === 1 ? starts : [];
  }

  /** Every hit of the first pass that has any. */
  #hits(lines: string[]): number[] {
    const markdown = this.#markdown;
    for (const index of this.search.passesFor(lines)) {
      const hits = [...index.hits(lines)].filter((at) => !markdown?.crossesHardBreak(lines, at));
      if (hits.length > 0) return hits;
    }
    return markdown?.tableHits(lines) ?? [];
  }

  #tokenHits(group: EditGroup, isWanted: (span: Span) => boolean): Promise<Span[]> | Span[] {
    const grammar = this.#markdown ? fenceGrammarOf(group) : grammarOfPath(this.search.file.path);
    if (!grammar) return [];
    const sources = this.#markdown?.blocksOf(grammar) ??
      [{ start: 0, end: this.search.document.lineCount }];
    return this.#rewrapped.find(group.removed, grammar, sources, isWanted);
  }
}
