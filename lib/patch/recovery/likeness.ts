// Ways in which lines can be alike without being equal in any pass.
import type { Document } from "../../text/document.ts";
import type { Side } from "../context.ts";
import { foldTypography } from "../line_index.ts";

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** Formatters add and drop commas and semicolons, so those are no tokens. */
const TOKEN = /[\p{L}\p{N}_$]+|[^\s,;]/gu;
/** Longer lines are compared by their start. */
const MAX_COMPARED = 200;

export function namesIn(text: string): string[] {
  return text.match(NAME) ?? [];
}

/**
 * Whether the nearest context line is the file's nearest, apart from formatting: blanks, line
 * breaks, commas, semicolons and the style of quotes.
 */
export function fitsReformatted(document: Document, { name, context, lines }: Side): boolean {
  const outwards = (text: string): string[] => {
    const tokens = foldTypography(text).replaceAll("'", '"').match(TOKEN) ?? [];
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
 * The names that a change brings in, or uses in another way. From `int *p` to `long p` those are
 * `long`, and `p`, which has lost its star.
 */
export function namesChanged(before: string, after: string): Set<string> {
  const uses = (text: string) => {
    const tokens = text.match(TOKEN) ?? [];
    const mark = (token = "") => /^[*&.[-]$/.test(token) ? token : "";
    return tokens.flatMap((token, i) =>
      namesIn(token)[0] === token ? [`${token} ${mark(tokens[i - 1])} ${mark(tokens[i + 1])}`] : []
    );
  };
  const old = new Set(uses(before));
  return new Set(uses(after).filter((use) => !old.has(use)).map((use) => use.split(" ")[0]));
}

/** A text without anything that a formatter changes, to look for a rewrapped line in. */
export function unformatted(text: string): string {
  return text.replace(/[\s,;'"]+/g, "");
}

/** Rates lines from 0 to 1, by the pairs of adjacent characters that they share with `text`. */
export function likenessTo(text: string): (line: string) => number {
  const shorten = (line: string) => line.trim().slice(0, MAX_COMPARED);
  const pairAt = (line: string, i: number) =>
    (line.charCodeAt(i) * 67 + line.charCodeAt(i + 1)) & 4095;
  const model = shorten(text);
  const pairs = new Uint8Array(4096);
  for (let i = 0; i < model.length - 1; i++) pairs[pairAt(model, i)] = 1;
  return (whole) => {
    const line = shorten(whole);
    let shared = 0;
    for (let i = 0; i < line.length - 1; i++) shared += pairs[pairAt(line, i)];
    return shared && 2 * Math.min(shared, model.length - 1) / (model.length + line.length - 2);
  };
}
