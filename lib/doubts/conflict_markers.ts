import type { Document } from "../text/document.ts";

const MARKER = /^(?:<{7}|\|{7}|>{7})(?: |$)|^={7}$/;

const BLOCK_MARKER = /^[ \t]*(?:[<-]{5,9} SEARCH|[>+]{5,9} REPLACE)[ \t]*$/m;
/** Prose can be about such blocks. */
const PROSE = /\.(?:md|markdown|mdx|mdc|rst|txt)$/i;

interface Marker {
  line: number;
  sign: string;
}

/**
 * The line of `after` that holds a marker of a merge conflict whose other markers the edit removed.
 * Resolving one conflict and leaving another whole is no slip.
 */
export function findLeftMarker(before: Document, after: Document): number | undefined {
  if (!before.text.includes("<<<<<<<")) return undefined;
  const [old, fresh] = [markersOf(before), markersOf(after)];
  if (fresh.length >= old.length) return undefined;
  // A heading can be underlined with seven `=`, so some markers never had a conflict.
  const [oldStrays, strays] = [straysOf(old), straysOf(fresh)];
  if (strays.length <= oldStrays.length) return undefined;
  const lineAbove = (file: Document, { line }: Marker) => line > 0 ? file.line(line - 1) : "";
  const headings = new Set(oldStrays.map((marker) => lineAbove(before, marker)));
  return (strays.find((marker) => !headings.has(lineAbove(after, marker))) ?? strays[0]).line;
}

/** The line of `after` with a marker of a SEARCH/REPLACE block, in a file that had none. */
export function findBroughtMarker(
  path: string,
  before: Document,
  after: Document,
): number | undefined {
  const marker = PROSE.test(path) ? null : BLOCK_MARKER.exec(after.text);
  return marker && !BLOCK_MARKER.test(before.text) ? after.lineAt(marker.index) : undefined;
}

function markersOf(file: Document): Marker[] {
  return file.lines().flatMap((text, line) => MARKER.test(text) ? [{ line, sign: text[0] }] : []);
}

/** The markers that belong to no whole conflict. */
function straysOf(markers: readonly Marker[]): Marker[] {
  const signs = markers.map(({ sign }) => sign).join("")
    .replace(/<\|?=+>/g, (conflict) => " ".repeat(conflict.length));
  return markers.filter((_, i) => signs[i] !== " ");
}
