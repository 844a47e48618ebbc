import { runJob } from "./jobs.ts";
import { hasGrammar, languageNameOf, profileOf } from "./languages.ts";
import type { Names } from "./tokens.ts";

/**
 * The identifiers that are exactly `name`. Undefined for a file without a grammar. It throws a
 * `ParserCrash` if the text cannot be parsed.
 */
export async function findNames(
  path: string,
  text: string,
  name: string,
  signal?: AbortSignal,
): Promise<Names | undefined> {
  const own = languageNameOf(path);
  const source = own && (profileOf(own).scripts?.(text, true) ?? { language: own, text });
  if (!source || !hasGrammar(source.language)) return undefined;
  if (name === "" || !text.includes(name)) return { spans: [], left: [] };
  return await runJob(
    "names",
    { language: source.language, text: source.text, signal },
    name,
    text,
  );
}
