// Runs one of a language's parsers on a text. Errors come in order, the outer before the inner.
import { runJob, type Source } from "./jobs.ts";
import { type Grammar, profileOf } from "./languages.ts";
import { inOrder, type SyntaxFault } from "./syntax_fault.ts";

/** By the parser whose verdict stands: the exact one, the second opinion, or else the grammar. */
export async function findFaults(source: Source, baseline: string): Promise<SyntaxFault[]> {
  const { parser, secondOpinion } = profileOf(source.language);
  if (parser) return inOrder(await runJob("exactFaults", source, baseline));
  if (secondOpinion) return inOrder(await runJob("secondOpinion", withoutLoneCr(source), baseline));
  return await findGrammarFaults(source);
}

export async function findGrammarFaults(source: Source): Promise<SyntaxFault[]> {
  return inOrder(await runJob("grammarFaults", withoutLoneCr(source as Source<Grammar>)));
}

/** A lone CR ends a line in the languages, but not in their grammars. */
export function withoutLoneCr<Language>(source: Source<Language>): Source<Language> {
  return { ...source, text: source.text.replace(/\r(?!\n)/g, "\n") };
}
