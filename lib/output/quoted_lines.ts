// A model gets a line's indentation as `\x20` and `\t`. A person reads it better as it is.
import { shortHash } from "../text/hash.ts";

/** `12:9f3a ` before a row's text, or `> 12 | ` in the context of a syntax error. */
const GUTTER = /(?<=^|\s)\d+(?::([0-9a-f]{4})| \|) (?=\\x20|\\t)/;
const ESCAPES = /^(?:\\x20|\\t)*/;

/**
 * Splits a line of a diagnostic or a note where it starts to quote a file, and unescapes the
 * indentation. A file's own text can start with `\x20` too. Then the row's hash tells which escapes
 * are blanks, or else the line is among the `verbatim` ones.
 */
export function splitQuote(
  line: string,
  verbatim: readonly string[] = [],
): { lead: string; quoted: string } | undefined {
  const gutter = GUTTER.exec(line);
  if (!gutter) return undefined;
  const lead = line.slice(0, gutter.index + gutter[0].length);
  const readings = readingsOf(line.slice(lead.length));
  const quoted = readings.find((reading) => shortHash(reading) === gutter[1]) ??
    readings.find((reading) => verbatim.some((text) => text.startsWith(reading))) ??
    readings[0];
  return { lead, quoted };
}

/** All the escapes taken as indentation, then all but the last, and so on down to none. */
function readingsOf(shown: string): string[] {
  const escapes = ESCAPES.exec(shown)![0].match(/\\x20|\\t/g)!;
  const readings = [shown];
  let [blanks, length] = ["", 0];
  for (const escape of escapes) {
    blanks += escape === "\\t" ? "\t" : " ";
    length += escape.length;
    readings.unshift(blanks + shown.slice(length));
  }
  return readings;
}

/** The lines of rendered notes, for a terminal. */
export function withRealIndentation(notes: string): string {
  return notes.replace(/.+/g, (line) => {
    const { lead = line, quoted = "" } = splitQuote(line) ?? {};
    return lead + quoted;
  });
}
