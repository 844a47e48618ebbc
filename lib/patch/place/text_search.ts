import { RequestError } from "../../fs/request_error.ts";
import { diff } from "../../text/diff.ts";
import { type Document, type Span, withCrlf } from "../../text/document.ts";
import { describeLimit, MAX_EDITS, MAX_FILE_BYTES } from "../../text/limits.ts";
import { follow, invert, type LineMap, linesAround, linesKept } from "../../text/line_map.ts";
import { occurrences, partitionPoint, take } from "../../text/lists.ts";
import { Spliced } from "../../text/splice.ts";

/** Between two letters or digits, or at the point of `1.5`. */
const WITHIN_WORD = /(?<=[\p{L}\p{M}\p{N}_])[\p{L}\p{M}\p{N}_]|(?<=\d)\.\d|(?<=\d\.)\d/uy;

/** Finds and replaces a text anywhere in a file. Unless it has a CR, its LF fits CRLF as well. */
export class TextSearch {
  /** The file's text as it is searched. */
  #text: string;
  /** The offsets in that text of the line ends that have lost their CR. */
  #shortened: number[] = [];
  #showsEndings: boolean;

  constructor(readonly document: Document, private readonly sought: string) {
    this.#showsEndings = sought.includes("\r");
    this.#text = this.#showsEndings ? document.text : document.text.replace(/\r\n/g, (_, at) => {
      this.#shortened.push(at - this.#shortened.length);
      return "\n";
    });
  }

  /** As offsets in the document. `0, 0` is in `0, 0, 0` twice if they may be `overlapping`. */
  occurrences({ overlapping }: { overlapping: boolean }): Span[] {
    const starts = take(this.#starts(overlapping), MAX_EDITS + 1);
    if (starts.length > MAX_EDITS) {
      throw new RequestError(`the old text occurs more than ${MAX_EDITS} times; quote more of it`);
    }
    const offsetOf = (at: number) =>
      at + partitionPoint(this.#shortened.length, (i) => this.#shortened[i] < at);
    return starts.map((at) => ({ start: offsetOf(at), end: offsetOf(at + this.sought.length) }));
  }

  cutsWord({ start, end }: Span): boolean {
    return [start, end].some((at) => {
      WITHIN_WORD.lastIndex = at;
      return WITHIN_WORD.test(this.document.text);
    });
  }

  /** Whether an occurrence is part of a longer `fresh` that the file has there already. */
  liesWithin({ start }: Span, fresh: string): boolean {
    if (!/[\p{L}\p{N}]/u.test(fresh.replace(this.sought, ""))) return false;
    const at = start -
      partitionPoint(this.#shortened.length, (i) => this.#shortened[i] + i < start);
    const reach = fresh.length - this.sought.length;
    return reach > 0 &&
      this.#text.slice(Math.max(0, at - reach), at + fresh.length).includes(fresh);
  }

  /** New lines take the ending of the line that they go into, unless either text has a CR. */
  replace(spans: readonly Span[], fresh: string): { edited: Document; lines: () => LineMap } {
    const { document } = this;
    if (spans.length * (fresh.length - this.sought.length) > MAX_FILE_BYTES) {
      throw new RequestError(
        `the replacements would pass ${describeLimit(MAX_FILE_BYTES)} for a file`,
      );
    }
    const isAsWritten = this.#showsEndings || fresh.includes("\r") || this.#shortened.length === 0;
    const textAt = isAsWritten ? () => fresh : this.#withEndings(fresh);
    const splices = spans.map((span) => ({ ...span, text: textAt(span.start) }));
    const spliced = new Spliced(document.text, splices);
    const edited = document.with(spliced.text);
    return { edited, lines: () => linesKept(document, edited, spliced) };
  }

  /** Where endings are mixed, each line that the two texts share keeps its own. */
  #withEndings(fresh: string): (offset: number) => string {
    const { document } = this;
    if (document.isCrlf) return () => withCrlf(fresh);
    const [old, lines] = [this.sought.split("\n"), fresh.split("\n")];
    const origins = invert(linesAround(diff(old, lines), old.length));
    return (offset) => {
      const top = document.lineAt(offset);
      const endingOf = (line: number) => document.endingAt(top + (follow(origins, line) ?? 0));
      return lines.slice(0, -1).map((text, line) => text + endingOf(line)).join("") + lines.at(-1);
    };
  }

  *#starts(overlapping: boolean): Generator<number> {
    const [text, { sought }] = [this.#text, this];
    if (sought === "") return;
    const step = overlapping ? 1 : sought.length;
    for (let at = text.indexOf(sought), last = -Infinity; at >= 0;) {
      // Occurrences that overlap would make `indexOf` read the same text again and again.
      if (at < last + sought.length) {
        return yield* occurrences(sought.split(""), (i) => text[i], at, text.length);
      }
      yield last = at;
      at = text.indexOf(sought, at + step);
    }
  }
}
