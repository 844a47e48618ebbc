import { RequestError } from "../fs/request_error.ts";

/** How patterns are read. */
export interface PatternOptions {
  /** The patterns are plain text. */
  fixed?: boolean;
  /** Letter case does not count. */
  ignoreCase?: boolean;
  /** A match must not have a letter, digit or underscore next to it. */
  word?: boolean;
}

/** A test for lines that any of the patterns matches. */
export function compilePatterns(
  patterns: readonly string[],
  options: PatternOptions,
): (line: string) => boolean {
  const expressions = patterns.map((pattern) => compile(pattern, options));
  const matches = options.word ? matchesWord : (regex: RegExp, line: string) => regex.test(line);
  return (line) => expressions.some((regex) => matches(regex, line));
}

function compile(pattern: string, { fixed, ignoreCase, word }: PatternOptions): RegExp {
  if (!fixed && /\[:[a-z]+:\]/.test(pattern)) {
    throw new RequestError(String.raw`patterns have no [:class:]; write \s, \d, \w or a range`);
  }
  const source = fixed ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : pattern;
  // Unicode mode refuses a bare "{" and escapes such as \", so it is on only where needed.
  const needsUnicode = /\\[pPu]\{|[\ud800-\udfff]/.test(source);
  const flags = `s${ignoreCase ? "i" : ""}${needsUnicode ? "u" : ""}`;
  try {
    const regex = new RegExp(source, flags);
    return word ? new RegExp(`(?<!\\w)(?:${source})(?!\\w)`, `${flags}g`) : regex;
  } catch (error) {
    throw new RequestError(`${(error as Error).message}; for plain text, pass -F`);
  }
}

/** `\w` knows only ASCII, so the other letters are looked for here. */
function matchesWord(regex: RegExp, line: string): boolean {
  for (const { 0: match, index } of line.matchAll(regex)) {
    const neighbours = (line[index - 1] ?? "") + (line[index + match.length] ?? "");
    if (!/[\p{L}\p{M}\p{N}]/u.test(neighbours)) return true;
  }
  return false;
}
