// Values that look as if they were framed or escaped wrongly.
import { type Document, splitLines } from "../../text/document.ts";
import type { Mutation, MutationDoubt } from "../files/edit_set.ts";
import { isLines, isOneLine } from "../input/command.ts";

/** An escape, or a stretch in quotes or between the slashes of a pattern. */
const ESCAPE_OR_QUOTED =
  /\\.|"(?:\\.|[^"\\])*"|(?<=(?:^|\W)[rbfu]{0,2})'(?:\\.|[^'\\])*'|`[^`]*`|(?<=[(=] ?|\bs)\/(?:\\.|[^/\\])+\//g;
/** Quotes that never close make the search above slow, so it stops here. */
const MAX_SCANNED = 20_000;

/** A block that lacks its closing line runs on to that of the next block. */
export function swallowedCommand(mutation: Mutation): MutationDoubt | undefined {
  const { block, value, line, index } = mutation.command;
  if (block?.closer !== "PATCH" || !value.includes(" <<PATCH")) return undefined;
  const row = splitLines(value).findIndex((line) =>
    /^(type|add|before|after) (.* )?<<PATCH-?[ \t]*$/.test(line)
  );
  if (row < 0) return undefined;
  const opener = `script line ${line + row + 1}`;
  return {
    kind: "block-swallowed",
    mutation,
    fact: `${opener} opens a block, but is text in the block of command ${index}`,
    advice: "close that block first, or use <<TEXT",
  };
}

/** A value that was escaped twice has `\n` where its lines should end. */
export function escapedNewlines(mutation: Mutation, baseline: Document): MutationDoubt | undefined {
  const { command: { op, target, value }, file, spans: [span] } = mutation;
  const replacesMany = !target || (isLines(target) && !isOneLine(target)) || target.kind === "file";
  if (op !== "type" || !replacesMany || !value.includes("\\n")) return undefined;
  // In TeX, \newline and \noindent are commands.
  if (splitLines(value).length > 1 || /\.(tex|sty|cls)$/.test(file.path)) return undefined;
  const hasSeveral = (line: string) => bareNewlines(line) > 1;
  if (!hasSeveral(value) || splitLines(baseline.slice(span)).some(hasSeveral)) return undefined;
  return {
    kind: "newline-escaped",
    mutation,
    fact: String.raw`the value is one line, with several \n written as two characters`,
    advice: "write real lines in a <<PATCH block. If one line is meant, " +
      (target ? "give it to a single row, and delete the others" : "add it once the file exists"),
  };
}

function bareNewlines(line: string): number {
  const pieces: string[] = line.slice(0, MAX_SCANNED).match(ESCAPE_OR_QUOTED) ?? [];
  return pieces.filter((piece) => piece === "\\n").length;
}
