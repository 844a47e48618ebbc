import { runJob } from "./jobs.ts";
import { hasGrammar, languageNameOf } from "./languages.ts";
import type { Names } from "./tokens.ts";

/**
 * The identifiers that are exactly `name`. Undefined for a file without a grammar, and so for a
 * component, whose markup uses names too. It throws a `ParserCrash` if the text cannot be parsed.
 */
export async function findNames(
  path: string,
  text: string,
  name: string,
  signal?: AbortSignal,
): Promise<Names | undefined> {
  const language = languageNameOf(path);
  if (!language || !hasGrammar(language)) return undefined;
  if (name === "" || !text.includes(name)) return { spans: [], left: [] };
  return await runJob("names", { language, text, signal }, name);
}
