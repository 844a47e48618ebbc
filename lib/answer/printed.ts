import type { Document } from "../text/document.ts";
import { ascending, groupBy, range } from "../text/lists.ts";
import { type Citation, citationsIn, type Phrase } from "./parts.ts";
import type { Form } from "./printer.ts";

/** Lines that a caller was shown, and the version of the file that they belong to. */
export interface Printed {
  location: string;
  bytes: Uint8Array;
  document: Document;
  /** From 0, in order. Under a tag there can be none, if only the header was printed. */
  lines: readonly number[];
  /** As rows, as numbers under the file's tag, or only as the rows that an alias leads to. */
  form: Form | "alias";
}

/** What the history is to remember of phrases that are printed in this form. */
export function printedIn(phrases: readonly Phrase[], form: Printed["form"]): Printed[] {
  const byFile = groupBy(phrases.flatMap(citationsIn), ({ file }) => file);
  return [...byFile].flatMap(([file, citations]) => {
    if (file.location === undefined) return [];
    const lines = ascending(citations.flatMap(linesOf));
    return { location: file.location, bytes: file.bytes, document: file.document, lines, form };
  });
}

function linesOf(citation: Citation): number[] {
  if (citation.kind === "header") return [];
  if (citation.kind === "line") return [citation.first];
  const { kind, first, last = first } = citation;
  return kind === "target" ? [first, last] : range(first, last + 1);
}
