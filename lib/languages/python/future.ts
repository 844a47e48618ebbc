import { lexPython } from "./lexer.ts";
import type { SyntaxFault } from "../syntax_fault.ts";

const FUTURE_IMPORT = /from\s+__future__\s+import\b/y;
const STRING_START = /[ru]?["']/iy;

/** The code above a `from __future__ import`, where only a docstring may stand. */
export function codeAboveFuture(text: string): SyntaxFault | undefined {
  const lastMention = text.lastIndexOf("__future__");
  if (lastMention < 0) return undefined;
  const startsWith = (pattern: RegExp, { start }: { start: number }) => {
    pattern.lastIndex = start;
    return pattern.test(text);
  };
  const { statements } = lexPython(text.slice(0, lastMention));
  const future = statements.findLast((statement) => startsWith(FUTURE_IMPORT, statement));
  const code = statements.find((statement, i) =>
    !startsWith(FUTURE_IMPORT, statement) && !(i === 0 && startsWith(STRING_START, statement))
  );
  if (!future || !code || code.start > future.start) return undefined;
  const message = "code stands above a __future__ import, which must come first";
  return { start: code.start, end: future.start + 1, message };
}
