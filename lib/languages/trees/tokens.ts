// Finds names and strings in a syntax tree. The grammars name their nodes much alike, and a row of
// the table says where one does not.
import type { Span } from "../../text/document.ts";
import { type Grammar, profileOf } from "../languages.ts";
import type { Source } from "../source.ts";
import { wholeWords } from "../whole_words.ts";
import { nodesOfType, type Parse, type SyntaxNode } from "./syntax_tree.ts";

export interface Names {
  spans: Span[];
  /** Where the name is a whole word in a comment, a string or other plain text. */
  left: Span[];
  /** Where it may be a name or not, as in a component's markup. */
  unsure?: Span[];
}

const IDENTIFIER = /identifier(_pattern)?$/;
const TEXT =
  /comment|string|heredoc|nowdoc|regex|template_literal|symbol|text$|^char|^word$|^preproc_arg$/;

export function namesIn(parse: Parse, { language, text }: Source<Grammar>, name: string): Names {
  const { identifiers = [] } = profileOf(language);
  const isIdentifier = ({ type, parent }: SyntaxNode) =>
    IDENTIFIER.test(type) || identifiers.includes(type) ||
    identifiers.includes(`${parent?.type} ${type}`);
  return parse(text, (root) => {
    const names: Names = { spans: [], left: [] };
    for (const span of wholeWords(text, name)) {
      const node = root.namedDescendantForIndex(span.start, span.end)!;
      const start = node.startIndex + (node.type === "simple_symbol" ? ":".length : 0);
      const isWhole = start === span.start && node.endIndex === span.end;
      if ((isWhole && isIdentifier(node)) || isInMacroCode(node, span, text)) {
        names.spans.push(span);
      } else if (TEXT.test(node.type)) names.left.push(span);
    }
    return names;
  });
}

const NO_CODE = /"(?:\\[^]|[^"\\])*"?|'(?:\\[^]|[^'\\])*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** C's grammar leaves the body of a `#define` unparsed, though it is code. */
function isInMacroCode(node: SyntaxNode, { start, end }: Span, text: string): boolean {
  if (node.type !== "preproc_arg" || node.parent?.type === "preproc_call") return false;
  return text.slice(node.startIndex, end).replace(NO_CODE, "\n").endsWith(text.slice(start, end));
}

const STRINGS = [
  // Most languages; in JavaScript a `string` goes on after a backslash, or is a JSX attribute.
  ["string", "string_literal", "raw_string_literal", "template_string", "template_literal_type"],
  ["interpolated_string", "interpolated_string_expression", "verbatim_string_literal"],
  // Shell, Ruby and PHP.
  ["raw_string", "ansi_c_string", "heredoc_redirect", "heredoc_body", "regex"],
  ["encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "uninterpreted"],
].flat();

export function longStringsIn(parse: Parse, { text }: Source<Grammar>): Span[] {
  return parse(text, (root) => {
    const spans: Span[] = [];
    for (const { startIndex: start, endIndex: end } of nodesOfType(root, STRINGS)) {
      const isNested = start < (spans.at(-1)?.end ?? 0);
      if (!isNested && /[\r\n]/.test(text.slice(start, end))) spans.push({ start, end });
    }
    return spans;
  });
}
