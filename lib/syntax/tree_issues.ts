import { clip, quote } from "../text/escape.ts";
import type { Issue } from "./issue.ts";
import { type SyntaxNode, walk } from "./tree_sitter.ts";

const COMPLETE = /(_statement|_declaration|_definition|^comment)$/;

/** The errors that Tree-sitter marked in a tree of `text`. */
export function treeIssues(root: SyntaxNode, text: string): Issue[] {
  const issues: Issue[] = [];
  walk(root, ({ currentNode: node }) => {
    if (node.isMissing) {
      const missing = node.isNamed ? node.type : quote(node.type);
      issues.push({ start: node.startIndex, end: node.endIndex, message: `missing ${missing}` });
    } else if (node.isError) {
      // An error node can begin with whole statements that are fine.
      const start = (node.children.find((child) => !COMPLETE.test(child!.type)) ?? node).startIndex;
      const excerpt = clip(text.slice(start, node.endIndex), 24).split(/[\r\n]/, 1)[0];
      issues.push({ start, end: node.endIndex, message: `cannot parse from ${quote(excerpt)}` });
    }
    return node.hasError;
  });
  // Some missing tokens, such as Python's line ends, have no node of their own.
  if (issues.length === 0 && root.hasError) issues.push(hiddenIssue(root));
  return issues;
}

function hiddenIssue(root: SyntaxNode): Issue {
  let node = root;
  for (let child; (child = node.children.find((child) => child!.hasError));) node = child;
  return { start: node.startIndex, end: node.endIndex, message: "incomplete statement" };
}
