// Runs one of a language's parsers on a text. Errors come in order, the outer before the inner.
import { type Grammar, type LanguageName, profileOf } from "./languages.ts";
import {
  fatalFault,
  type FindFaults,
  OverBudget,
  ParserCrash,
  type SyntaxFault,
} from "./syntax_fault.ts";
import { treeFaults } from "./tree_faults.ts";
import { loadParser } from "./tree_sitter.ts";

/** By the parser whose verdict stands: the exact one, the second opinion, or else the grammar. */
export async function findFaults(
  language: LanguageName,
  text: string,
  baseline: string,
): Promise<SyntaxFault[]> {
  const { parser, secondOpinion } = profileOf(language);
  if (parser) return run(await parser(), text, baseline);
  if (secondOpinion) return run(await secondOpinion.parser(), withoutLoneCr(text), baseline);
  return await findGrammarFaults(language as Grammar, text);
}

export async function findGrammarFaults(grammar: Grammar, source: string): Promise<SyntaxFault[]> {
  const screen = await profileOf(grammar).secondOpinion?.screen();
  const plain = withoutLoneCr(source);
  const { text, faults } = screen?.prepare?.(plain) ?? { text: plain, faults: [] };
  const parse = await loadParser(grammar);
  try {
    return inOrder(faults.concat(parse(text, (root) => treeFaults(root, plain))));
  } catch (error) {
    if (!(error instanceof OverBudget) || error.errorOffset === undefined) throw error;
    return [fatalFault(text, error.errorOffset, "cannot parse from about here")];
  }
}

/** A lone CR ends a line in the languages, but not in their grammars. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}

function run(find: FindFaults, text: string, baseline: string): SyntaxFault[] {
  try {
    return inOrder(find(text, baseline));
  } catch (error) {
    // Deep nesting overflows the stack of a parser that is written in JavaScript.
    throw error instanceof ParserCrash ? error : new ParserCrash(error);
  }
}

function inOrder(faults: SyntaxFault[]): SyntaxFault[] {
  return faults.sort((a, b) => a.start - b.start || b.end - a.end);
}
