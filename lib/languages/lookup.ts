// Where the names and the strings of a file are, whatever its language.
import { unsureUses } from "./component.ts";
import { runJob } from "./jobs.ts";
import { lexPython, type LongString } from "./python/lexer.ts";
import { grammarSourceOf } from "./source.ts";
import type { Names } from "./trees/tokens.ts";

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
  const source = grammarSourceOf(path, text, signal);
  if (!source) return undefined;
  if (name === "" || !text.includes(name)) return { spans: [], left: [] };
  const names = await runJob("names", source, name);
  const isComponent = source.text !== text;
  return isComponent ? { ...names, unsure: unsureUses(text, name) } : names;
}

/**
 * The strings that span several lines, in order. Indenting a line that starts inside one would
 * change its value, or keep a here-document from ending. A file without a grammar has none. It
 * throws a `ParserCrash` if the text cannot be parsed.
 */
export async function multiLineStrings(
  path: string,
  text: string,
  signal?: AbortSignal,
): Promise<LongString[]> {
  const source = grammarSourceOf(path, text, signal);
  if (source?.language === "python") return lexPython(text).longStrings;
  return source ? await runJob("longStrings", source) : [];
}
