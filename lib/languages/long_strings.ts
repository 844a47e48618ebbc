import type { Span } from "../text/document.ts";
import { languageOf } from "./languages.ts";
import { lexPython } from "./python_lexer.ts";
import { loadParser } from "./tree_sitter.ts";

/** `string` is for one that is continued with a backslash, or is the value of a JSX attribute. */
const STRING_TYPES = ["string", "template_string", "template_literal_type", "raw_string_literal"];

/**
 * The strings of a checked file that span several lines, in order, with their quotes. Indenting a
 * line that starts inside one would change its value. Other files have none. It throws a
 * `ParserCrash` if the text cannot be parsed within the budget.
 */
export async function multiLineStrings(path: string, text: string): Promise<Span[]> {
  const language = languageOf(path);
  if (!language) return [];
  if (language === "python") return lexPython(text).longStrings;
  const parse = await loadParser(language);
  return parse(text, (root) => {
    const spans: Span[] = [];
    for (const node of root.descendantsOfType(STRING_TYPES)) {
      const { startIndex: start, endIndex: end } = node!;
      const isNested = start < (spans.at(-1)?.end ?? 0);
      if (!isNested && /[\r\n]/.test(text.slice(start, end))) spans.push({ start, end });
    }
    return spans;
  });
}
