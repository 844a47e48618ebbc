// The outline of a file is a list of `Entry`, in the order of their first lines. markdown.ts finds
// sections by their headings. source.ts finds declarations in a syntax tree, by the `Rules` that
// rules.ts has for each grammar.
import type { Document } from "../../text/document.ts";
import { lazily } from "../../text/lazy.ts";
import { GRAMMARS, hasGrammar, languageNameOf, LANGUAGES } from "../languages.ts";
import { markdownSections } from "./markdown.ts";

/** A class, function, method, type or section. Lines count from 0. */
export interface Entry {
  /** After the names of the entries around it, with dots: `Cart.total`. */
  name: string;
  depth: number;
  /** The first line, which can be a decorator or a comment. */
  first: number;
  last: number;
  /** The line on which the declaration itself starts. */
  heading: number;
}

export interface Outline {
  entries: Entry[];
  /** The first line that the grammar could not read, if there is one. */
  unreadLine?: number;
}

const MARKDOWN = [".md", ".markdown", ".mdx"];

export const OUTLINED_EXTENSIONS: readonly string[] = [
  ...GRAMMARS.flatMap((name) => LANGUAGES[name].extensions),
  ...MARKDOWN,
];

const loadSource = lazily(() => import("./source.ts"));

/** Undefined for a kind of file that has none. It throws a `ParserCrash` if parsing fails. */
export async function outlineOf(path: string, document: Document): Promise<Outline | undefined> {
  if (MARKDOWN.some((end) => path.toLowerCase().endsWith(end))) {
    return { entries: markdownSections(document) };
  }
  const name = languageNameOf(path);
  if (name && hasGrammar(name)) return (await loadSource()).sourceOutline(name, document);
}
