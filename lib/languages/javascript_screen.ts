import type { Screen } from "./screen.ts";
import type { SyntaxNode } from "./tree_sitter.ts";

const RESERVED =
  /^(break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends|finally|for|function|if|import|in|instanceof|new|return|switch|throw|try|typeof|var|void|while|with)$/;

export const LOOPHOLES: Screen["LOOPHOLES"] = {
  try_statement: (node) =>
    !node.childForFieldName("handler") && !node.childForFieldName("finalizer"),
  jsx_element: (node) => tagName(node.firstChild!) !== tagName(node.lastChild!),
  identifier: (node) =>
    RESERVED.test(node.text) && !/_specifier$|^jsx_|^namespace_export$/.test(node.parent!.type),
};

function tagName(tag: SyntaxNode): string | undefined {
  return tag.childForFieldName("name")?.text;
}
