import type { Span } from "../../text/document.ts";
import type { Source } from "../source.ts";
import { type Parse, walk } from "./syntax_tree.ts";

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

export function colorsOf(parse: Parse, { text }: Source): Highlight[] {
  const highlights: Highlight[] = [];
  parse(text, (root) =>
    walk(root, (cursor) => {
      const type = cursor.nodeType;
      const kind = cursor.nodeIsNamed
        ? NAMED_KINDS.find(([pattern]) => pattern.test(type))?.[1]
        : /^[a-z]{2,}$/.test(type) && "keyword";
      if (kind) highlights.push({ start: cursor.startIndex, end: cursor.endIndex, kind });
      return !kind;
    }));
  return highlights;
}
