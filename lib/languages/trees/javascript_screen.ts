import type { Screen } from "./loopholes.ts";
import { partsOf, type SyntaxNode } from "./syntax_tree.ts";

const RESERVED = new Set(
  ("break case catch class const continue debugger default delete do else enum export extends " +
    "finally for function if import in instanceof let new return switch throw try typeof var " +
    "void while with").split(" "),
);

export const LOOPHOLES: Screen["LOOPHOLES"] = {
  try_statement: (node) =>
    !node.childForFieldName("handler") && !node.childForFieldName("finalizer"),
  jsx_element: (node) => tagName(node.firstChild!) !== tagName(node.lastChild!),
  jsx_opening_element: hasNamelessAttribute,
  jsx_self_closing_element: (node) => !tagName(node) || hasNamelessAttribute(node),

  // The grammar takes a keyword for a name wherever no keyword can stand.
  identifier: (node) =>
    RESERVED.has(node.text) && !/_specifier$|^jsx_|^namespace_export$/.test(node.parent!.type),
  type_identifier: ({ text }) => RESERVED.has(text),
  statement_identifier: ({ text }) => RESERVED.has(text),
  super: (node, text) => !isFollowedBy(/\s*[(.[<]/y, node, text),

  // It reads `item input` as `item in put`.
  in: isPartOfWord,
  as: isPartOfWord,
  of: isPartOfWord,

  arguments: hasEmptySlot,
  object: hasEmptySlot,
  object_pattern: hasEmptySlot,

  // `() => {} [a]` is no subscript, and a statement that starts with a brace is no object.
  arrow_function: (node, text) => isFollowedBy(/[ \t]*[(.[]/y, node, text),
  expression_statement: (node, text) => text[node.startIndex] === "{" || runsOn(node, text),
  lexical_declaration: runsOn,
  variable_declaration: runsOn,
};

function tagName(tag: SyntaxNode): string | undefined {
  return tag.childForFieldName("name")?.text;
}

/** As in `<a href{url}>`. */
function hasNamelessAttribute(tag: SyntaxNode): boolean {
  return partsOf(tag).some((part) =>
    part.type === "jsx_expression" && partsOf(part)[0]?.type !== "spread_element"
  );
}

/** As in `f(a, , b)` and `{ , a }`. */
function hasEmptySlot(list: SyntaxNode): boolean {
  const tokens = list.children.filter((child) => !child!.isExtra);
  return tokens.some((token, i) => token!.type === "," && !tokens[i - 1]!.isNamed);
}

/** The grammar supplies a semicolon at a comment, even if the line goes on after it. */
function runsOn(statement: SyntaxNode, text: string): boolean {
  return text[statement.endIndex - 1] !== ";" &&
    isFollowedBy(/[ \t]*\/\*[^*\n]*\*\/[ \t]*[\w$]/y, statement, text);
}

function isPartOfWord(keyword: SyntaxNode, text: string): boolean {
  return isFollowedBy(/[\w$]/y, keyword, text);
}

function isFollowedBy(sticky: RegExp, node: SyntaxNode, text: string): boolean {
  sticky.lastIndex = node.endIndex;
  return sticky.test(text);
}
