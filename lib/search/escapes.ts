// Between quotes, `\n`, `\r` and `\t` part words: "x\ntotal" has the word `total`, and no `n`.
// Elsewhere a backslash means nothing, as in `App\User` or LaTeX's `\text`.
import { lazyPattern } from "../text/lazy.ts";

const raw = String.raw;

/** It ends at the first quote that no backslash escapes. A lazy repeat needs no stack. */
const quoted = (quote: string, inside = ".") =>
  raw`${quote}${inside}*?${quote}(?<=[^\\](?:\\\\)*${quote})`;

const stringOrEscape = lazyPattern(
  [
    raw`\\[^]`,
    `"""[^]*?"""`,
    "'''[^]*?'''",
    quoted('"'),
    // After a letter it is an apostrophe, unless that is a prefix as in f'…'.
    raw`(?:(?<![\p{L}\p{N}])|(?<=\b[bfruBFRUL]{1,2}))${quoted("'")}`,
    // A backtick in prose seldom has a partner, so only a value's can reach past its line.
    raw`(?<=(?:[=(]|return) ?)${quoted("`", "[^]")}`,
    quoted("`"),
  ].join("|"),
  "gu",
);

/** The text with a backslash in place of the letter of each such escape. No offset changes. */
export function withEscapesMasked(text: string): string {
  if (!/\\[nrt]/.test(text)) return text;
  return text.replace(
    stringOrEscape(),
    (found) => found.startsWith("\\") ? found : found.replace(/\\[nrt\\]/g, "\\\\"),
  );
}
