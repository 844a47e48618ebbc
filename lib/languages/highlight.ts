import type { Span } from "../text/document.ts";
import { ParserCrash } from "./syntax_fault.ts";
import type { Grammar } from "./languages.ts";
import { loadParser, walk } from "./tree_sitter.ts";

export interface Highlight extends Span {
  kind: "comment" | "string" | "constant" | "type" | "keyword";
}

/** The grammars name their nodes alike, so one table serves them all. */
const NAMED_KINDS: [RegExp, Highlight["kind"]][] = [
  [/comment$/, "comment"],
  [/^(string|template_string|regex)$|(string|character|rune)_literal$/, "string"],
  [/^(number|integer|float|true|false|null|none|nil|undefined)$/, "constant"],
  [/(int|integer|float|point|boolean|null)_literal$/, "constant"],
  [/^(type_identifier|(predefined|integral|void|boolean)_type)$/, "type"],
];

/** The stretches of `text` to colour, in order. */
export async function highlight(grammar: Grammar, text: string): Promise<Highlight[]> {
  const parse = await loadParser(grammar);
  const highlights: Highlight[] = [];
  try {
    parse(text, (root) =>
      walk(root, (cursor) => {
        const type = cursor.nodeType;
        const kind = cursor.nodeIsNamed
          ? NAMED_KINDS.find(([pattern]) => pattern.test(type))?.[1]
          : /^[a-z]{2,}$/.test(type) && "keyword";
        if (kind) highlights.push({ start: cursor.startIndex, end: cursor.endIndex, kind });
        return !kind;
      }));
  } catch (error) {
    // A diff reads well enough without colours.
    if (!(error instanceof ParserCrash)) throw error;
  }
  return highlights;
}
