import { runJob } from "./jobs.ts";
import { lexPython, type LongString } from "./python_lexer.ts";
import { grammarSourceOf } from "./source.ts";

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
