// The outline of a file is a list of `Entry`. markdown.ts finds sections by their headings.
// declarations.ts finds declarations in a syntax tree, by the `Rules` that rules.ts has for each
// grammar. symbols.ts finds an entry by its name.
import type { Document } from "../../text/document.ts";
import { runJob } from "../jobs.ts";
import { isKeyed } from "../keys/formats.ts";
import { keyOutline } from "../keys/keys.ts";
import { LANGUAGE_NAMES, languageNameOf, profileOf } from "../languages.ts";
import { grammarSourceOf } from "../source.ts";
import type { Entry, Outline } from "./entry.ts";
import { isMarkdown, MARKDOWN_EXTENSIONS, markdownSections } from "./markdown.ts";

export type { Entry };

export interface OutlineOptions {
  /** Whether to give keys of every depth, and not only the first two levels. */
  allKeys?: boolean;
  signal?: AbortSignal;
}

const LISTED_KEY_LEVELS = 2;

export const OUTLINED_EXTENSIONS: readonly string[] = [
  ...LANGUAGE_NAMES.flatMap((name) => {
    const { grammar, scripts, extensions } = profileOf(name);
    return grammar || scripts || isKeyed(name) ? extensions : [];
  }),
  ...MARKDOWN_EXTENSIONS,
];

export function hasOutline(path: string): boolean {
  return isMarkdown(path) || isKeyed(languageNameOf(path)) ||
    OUTLINED_EXTENSIONS.some((end) => path.endsWith(end));
}

/** Undefined for a kind of file that has none. It throws a `ParserCrash` if parsing fails. */
export async function outlineOf(
  path: string,
  document: Document,
  { allKeys, signal }: OutlineOptions = {},
): Promise<Outline | undefined> {
  if (isMarkdown(path)) return { entries: markdownSections(document) };
  const keys = await keyOutline(path, document, allKeys ? Infinity : LISTED_KEY_LEVELS, signal);
  if (keys) return keys;
  const source = grammarSourceOf(path, document.text, signal);
  // What lies around a component's scripts is blank in the source.
  return source &&
    await runJob("outline", source, source.text === document.text ? undefined : document.text);
}
