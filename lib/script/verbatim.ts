import { clip, preview } from "../text/escape.ts";
import type { Evaluation } from "./edit/evaluate.ts";
import { applyEdits } from "./files/revision.ts";

const LOOKS_ESCAPED = /^[ \t]*\\(?:x20|t).*/gm;

/** The lines that the faults quote, and whose own text starts like escaped indentation. */
export function verbatimLines({ files, faults }: Evaluation): { verbatimLines?: string[] } {
  const paths = new Set(faults.map(({ path }) => path));
  const quoted = new Set(
    faults.flatMap(({ context = [] }) =>
      context.flatMap((line) => /(?<= )\\(?:x20|t).*/.exec(line)?.[0].slice(0, 64) ?? [])
    ),
  );
  if (quoted.size === 0) return {};
  const lines = files
    .filter(({ path, origin }) => paths.has(path) || origin && paths.has(origin.path))
    .flatMap(({ body: { baseline, edits } }) =>
      [baseline.text, applyEdits(baseline, edits.toArray()).text]
        .flatMap((text) => text.match(LOOKS_ESCAPED) ?? [])
    )
    .filter((line) => quoted.has(preview(line).slice(0, 64)));
  if (lines.length === 0) return {};
  return { verbatimLines: [...new Set(lines.map((line) => clip(line, 200)))] };
}
