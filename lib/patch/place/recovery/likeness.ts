// Ways in which lines can be alike without being equal in any pass.
import type { Document } from "../../../text/document.ts";
import type { Side } from "../context.ts";
import { foldTypography } from "../line_index.ts";

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** Formatters add and drop commas and semicolons, so those are no tokens. */
const TOKEN = /[\p{L}\p{N}_$]+|[^\s,;]/gu;
/** No formatter writes a longer line. */
const MAX_WRAPPED = 1000;

export function namesIn(text: string): string[] {
  return text.match(NAME) ?? [];
}

/**
 * Whether the nearest context line is the file's nearest, apart from formatting: blanks, line
 * breaks, commas, semicolons and the style of quotes.
 */
export function fitsReformatted(document: Document, { name, context, lines }: Side): boolean {
  const outwards = (text: string): string[] => {
    const nearEnd = name === "above" ? text.slice(-MAX_WRAPPED) : text.slice(0, MAX_WRAPPED);
    const tokens = foldTypography(nearEnd).replaceAll("'", '"').match(TOKEN) ?? [];
    return name === "above" ? tokens.reverse() : tokens;
  };
  const written = context.map(({ text }) => outwards(text));
  const actual = lines.map((line) => outwards(document.line(line)));
  if (actual.length === 0) return false;
  const [a, b] = [written.flat(), actual.flat()];
  const misfit = a.findIndex((token, i) => token !== b[i]);
  // The hunk can end within a line that the formatter has joined.
  if (misfit < 0 && written.length > 1) return true;
  return (misfit < 0 ? a.length : misfit) >= Math.max(written[0].length, actual[0].length);
}

/**
 * What a change does to names, in a form that can be compared with another change. From `int *p`
 * to `long p` that is `new long`, and `recast p`, as `p` has lost its star.
 */
export function changesOfNames(before: string, after: string): Set<string> {
  const usesIn = (text: string) => {
    const tokens = text.match(TOKEN) ?? [];
    const mark = (token = "") => /^[*&.[-]$/.test(token) ? token : " ";
    return tokens.map((name, i) => ({
      name,
      use: mark(tokens[i - 1]) + name + mark(tokens[i + 1]),
    }))
      .filter(({ name }) => namesIn(name)[0] === name);
  };
  const [oldNames, oldUses] = [new Set(namesIn(before)), new Set(usesIn(before).map((u) => u.use))];
  const changed = usesIn(after).filter(({ use }) => !oldUses.has(use));
  return new Set(changed.map(({ name }) => `${oldNames.has(name) ? "recast" : "new"} ${name}`));
}

/** A text without anything that a formatter changes, to look for a rewrapped line in. */
export function unformatted(text: string): string {
  return text.replace(/[\s,;'"]+/g, "");
}
