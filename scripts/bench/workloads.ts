import { patchOf, row } from "../../lib/testing/inputs.ts";
import type { Tree } from "../../lib/testing/tree.ts";
import { joinLines } from "../../lib/text/escape.ts";

/** One change, written in both dialects. */
export interface Workload {
  files: Tree;
  expected: Tree;
  script: string;
  patch: string;
}

/** A paragraph of each kind of file. Its line with `rate` is the one that gets edited. */
const PARAGRAPHS = {
  txt: (n: number) => [`Parcel ${n} leaves the north depot at rate 10 today.`],
  go: (n: number) => [
    "",
    `func cost${n}(kg int) int {`,
    `\trate := 10 + ${n}`,
    "\treturn kg * rate",
    "}",
  ],
  ts: (n: number) => [
    "",
    `export function cost${n}(kg: number): number {`,
    `  const rate = 10 + ${n};`,
    "  return kg * rate;",
    "}",
  ],
  py: (n: number) => [
    "",
    `def cost${n}(kg):`,
    `    rate = 10 + ${n}`,
    "    total = kg * rate",
    "    return total",
  ],
};

export type Kind = keyof typeof PARAGRAPHS;

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function sampleLines(kind: Kind, count: number): string[] {
  const paragraph = PARAGRAPHS[kind];
  const body = times(count / paragraph(0).length, paragraph).flat();
  return kind === "go" ? ["package depot", ...body] : body;
}

/** Changes `edits` evenly spread lines in each of `files` equal files. */
export function workload(kind: Kind, files: number, lines: number, edits: number): Workload {
  const before = sampleLines(kind, lines);
  const editable = before.flatMap((text, line) => /rate[ :=]+10/.test(text) ? [line] : []);
  const chosen = times(edits, (i) => editable[Math.floor((i + 0.5) * editable.length / edits)]);
  const after = [...before];
  for (const line of chosen) after[line] = before[line].replace(/(rate[ :=]+)10/, "$112");

  const names = times(files, (i) => `depot${i}.${kind}`);
  const treeOf = (text: string) => Object.fromEntries(names.map((name) => [name, text]));
  const commands = chosen.map((n) => `type ${row(n + 1, before[n])} ${JSON.stringify(after[n])}`);
  const hunks = chosen.map((n) =>
    `@@\n ${before[n - 1]}\n-${before[n]}\n+${after[n]}\n ${before[n + 1]}`
  );
  return {
    files: treeOf(joinLines(before)),
    expected: treeOf(joinLines(after)),
    script: joinLines(names.flatMap((name) => [`in ${name}`, ...commands])),
    patch: patchOf(...names.map((name) => [`*** Update File: ${name}`, ...hunks].join("\n"))),
  };
}
