// The grammars that cannot read all valid code. In a new file their word counts for nothing, and in
// an edited one only where the lines do not look like something that they are known to misread.
import type { LanguageName } from "../languages.ts";

export interface Gaps {
  isAt(lines: string): boolean;
  /** Marks a file of a language that shares the extension. */
  otherLanguage?: RegExp;
}

/** Comments and strings hold any text, and so show nothing. */
const QUOTED = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

const inCode = (...signs: RegExp[]) => (lines: string) => {
  const code = lines.replace(QUOTED, (quoted) => quoted.startsWith('"') ? '""' : " ");
  return signs.some((sign) => sign.test(code));
};

const C_FAMILY: Gaps = {
  isAt: inCode(
    // A directive, a line of a macro, or a name that is spelled as macros are.
    /^[ \t]*#(?!include)|\\\r?$/m,
    /\b(?!NULL\b)(_*[A-Z][A-Z\d_]{2}|_[_A-Z]|\w+_[A-Z]{3})/,
    // A macro that opens a block, as in `list_for_each(item, list) {`, or governs a deeper line.
    /^[ \t]+(?!(if|for|while|switch)\b)\w+ ?\(.*\)\s*\{/m,
    /^([ \t]+)(?!(if|for|while|switch)\b)\w+ ?\(.*\)\r?\n\1[ \t]/m,
    // One that takes a type or an operator, as in `va_arg(list, char *)`.
    /^[ \t].*\w\((.*, *)?((const|struct|union|enum|unsigned|signed|long)\b|[\w ]+\*+ *[,)]|[-+*/<>=!]+[,)])/m,
  ),
  // Objective-C shares ".h".
  otherLanguage: /^[ \t]*(#import|@(interface|protocol|class|implementation))\b/m,
};

export const GAPS: Partial<Record<LanguageName, Gaps>> = {
  c: C_FAMILY,
  cpp: C_FAMILY,
  csharp: { isAt: inCode(/^[ \t]*#/m) },
  rust: { isAt: inCode(/\bmacro\b/) },
  shell: { isAt: inCode(/<</) },
};
