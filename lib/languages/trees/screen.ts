import type { Span } from "../../text/document.ts";
import { Places } from "../syntax/inherited.ts";
import { type Grammar, profileOf } from "../languages.ts";
import { partsOf, type SyntaxNode } from "./syntax_tree.ts";
import { loadParser } from "./tree_sitter.ts";

/** Gives the test of a text. Loopholes are sought near the `edits`, or with none everywhere. */
export async function loadScreen(
  language: Grammar,
): Promise<(text: string, edits?: readonly Span[]) => boolean> {
  const screen = await profileOf(language).secondOpinion!.screen();
  const parse = await loadParser(language);
  const types = Object.keys(screen.LOOPHOLES);
  return (text, edits = [{ start: 0, end: text.length }]) => {
    const prepared = screen.prepare?.(text) ?? { text, faults: [] };
    if (prepared.faults.length > 0) return false;
    const usesLoophole = (statement: SyntaxNode) =>
      statement.descendantsOfType(types).some((node) =>
        screen.LOOPHOLES[node!.type](node!, prepared.text)
      );
    const isSound = (root: SyntaxNode) =>
      !root.hasError && !statementsNear(root, new Places(edits)).some(usesLoophole);
    return parse(withoutNumberRuns(prepared.text), isSound, () => false);
  };
}

/** In a long table of numbers, the first and last say all about its syntax, and the rest cost dear. */
function withoutNumberRuns(text: string): string {
  const run = /,(?: ?-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?,){32,4096}/g;
  return text.replace(run, (numbers) => ",".padEnd(numbers.length));
}

/** The top-level statements that an edit touches or lies beside. */
function statementsNear(root: SyntaxNode, edits: Places): SyntaxNode[] {
  const statements = partsOf(root);
  return statements.filter((_, i) =>
    edits.meets({
      start: (statements[i - 1]?.startIndex ?? 0) - 1,
      end: statements[i + 1]?.endIndex ?? Infinity,
    })
  );
}
