// An error in a syntax tree can cut a declaration short, or join it to its neighbour. One that lies
// elsewhere in the file, as at a macro in a C header, does no harm.
import type { Document, Lines } from "../../text/document.ts";
import { type SyntaxNode, walk } from "../trees/syntax_tree.ts";
import type { Entry } from "./entry.ts";

/** The lines of each outermost error, in order. */
export function errorLinesIn(root: SyntaxNode, document: Document): Lines[] {
  const errors: Lines[] = [];
  walk(root, ({ currentNode: node }) => {
    if (!node.hasError) return false;
    if (!node.isError && node.children.some((child) => child?.hasError)) return true;
    errors.push(document.linesOf({ start: node.startIndex, end: node.endIndex }));
    return false;
  });
  return errors;
}

export function isUnsure(entry: Entry, errors: readonly Lines[], document: Document): boolean {
  if (errors.some(({ first, last }) => first <= entry.last + 1 && last >= entry.first - 1)) {
    return true;
  }
  // A macro that opens a block makes a `}` close the function early. Its rest then lies deeper.
  const next = entry.last + 1 + document.emptyLinesFrom(entry.last + 1, 1);
  return document.depthOf(next) > document.depthOf(entry.declarationStart);
}
