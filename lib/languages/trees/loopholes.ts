import type { SyntaxFault } from "../syntax_fault.ts";
import type { SyntaxNode } from "./syntax_tree.ts";

/**
 * The first check of a language that has a second opinion. Code that it passes is accepted, so it
 * must doubt nearly all broken code. A doubt about valid code costs only the time of the second.
 */
export interface Screen {
  /** Errors that show without a tree, and a text of the same length that is easier to parse. */
  prepare?(text: string): { text: string; faults: SyntaxFault[] };
  /** What the grammar accepts and the language does not: for each type of node, a test. */
  LOOPHOLES: Record<string, (node: SyntaxNode, text: string) => boolean>;
}
