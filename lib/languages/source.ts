import {
  type Grammar,
  hasGrammar,
  type LanguageName,
  languageNameOf,
  profileOf,
} from "./languages.ts";

/** A text to parse, and the signal that ends the attempt. */
export interface Source<Language = LanguageName> {
  language: Language;
  text: string;
  signal?: AbortSignal;
  /** How often the job parses it, if more than once. */
  parses?: number;
}

/** What a parser is given of a file: all of it, or the scripts of a component. */
export function sourceOf(language: LanguageName, text: string, signal?: AbortSignal): Source {
  return { ...profileOf(language).scripts?.(text) ?? { language, text }, signal };
}

/** Undefined for a file that Tree-sitter cannot read. */
export function grammarSourceOf(
  path: string,
  text: string,
  signal?: AbortSignal,
): Source<Grammar> | undefined {
  const language = languageNameOf(path);
  const source = language && sourceOf(language, text, signal);
  return source && hasGrammar(source.language) ? source as Source<Grammar> : undefined;
}

/** A lone CR ends a line in the languages, but not in their parsers. Swapping it moves no offset. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}
