import type { Span } from "../text/document.ts";
import { OverBudget, type SyntaxFault } from "./syntax_fault.ts";
import type { Parse, SyntaxNode } from "./tree_sitter.ts";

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

export function passesScreen(
  screen: Screen,
  parse: Parse,
  text: string,
  isEdited: (span: Span) => boolean,
): boolean {
  const prepared = screen.prepare?.(text) ?? { text, faults: [] };
  if (prepared.faults.length > 0) return false;
  const types = Object.keys(screen.LOOPHOLES);
  const usesLoophole = (statement: SyntaxNode) =>
    statement.descendantsOfType(types).some((node) =>
      screen.LOOPHOLES[node!.type](node!, prepared.text)
    );
  const isSound = (root: SyntaxNode) =>
    !root.hasError && !statementsNearEdits(root, isEdited).some(usesLoophole);
  try {
    return parse(withoutNumberRuns(prepared.text), isSound, () => false);
  } catch (error) {
    // Another parser may well be quicker, but it would need as much memory.
    if (error instanceof OverBudget && error.resource === "time") return false;
    throw error;
  }
}

/** In a long table of numbers, the first and last say all about its syntax, and the rest cost dear. */
function withoutNumberRuns(text: string): string {
  const run = /,(?: ?-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?,){32,4096}/g;
  return text.replace(run, (numbers) => ",".padEnd(numbers.length));
}

/** The top-level statements that an edit touches or lies beside. */
function statementsNearEdits(root: SyntaxNode, isEdited: (span: Span) => boolean): SyntaxNode[] {
  const statements = partsOf(root);
  return statements.filter((_, i) =>
    isEdited({
      start: (statements[i - 1]?.startIndex ?? 0) - 1,
      end: statements[i + 1]?.endIndex ?? Infinity,
    })
  );
}

/** The named children of a node, without comments. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  return node.namedChildren.filter((child): child is SyntaxNode => !child!.isExtra);
}
