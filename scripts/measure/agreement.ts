// Gives seeded patches of real files to hpatch and to OpenAI's apply_patch, and sorts the outcomes
// by the differences that docs/patches.md lists. Argument: the path of that tool.
// Every doubt is accepted, since then a hunk has to land where that tool puts it.
import { basename, join, resolve } from "node:path";
import { applyPatch, type NoteKind, type PatchResult } from "../../lib/mod.ts";
import { patchOf } from "../../lib/testing/inputs.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { splitLines } from "../../lib/text/document.ts";
import { groupBy } from "../../lib/text/lists.ts";
import { callerDirectory, capture } from "../run.ts";
import { Dice, npmSources, pythonLibrary, type Sample } from "./samples.ts";

const PATCHES = 1000;
const UNEXPLAINED = "UNEXPLAINED";

const peer = resolve(callerDirectory(), Deno.args[0]);
const dice = new Dice(1);

/** How a model misquotes a line. Most hunks quote theirs faithfully. */
const SLIPS: ((line: string) => string)[] = [
  (line) => `${line}  `,
  (line) => line.trimStart(),
  (line) => line.replaceAll("'", "’").replaceAll("-", "–"),
  (line) => `${line} misremembered`,
];

/** The added lines are comments, as recovery refuses to break a file. */
function hunkAt(lines: string[], start: number, comment: string): string[] {
  const [above, removed, below] = [dice.below(4), dice.below(4), dice.below(4)];
  const added = dice.below(3) + (removed === 0 ? 1 : 0);
  const quote = (sign: string, from: number, to: number) =>
    lines.slice(Math.max(0, from), to).map((line) =>
      sign + (dice.below(30) === 0 ? dice.pick(SLIPS)(line) : line)
    );
  const anchor = dice.below(5) === 0 && lines[start - above - 1 - dice.below(3)]?.trim();
  const reachesEnd = start + removed + below >= lines.length;
  return [
    anchor ? `@@ ${anchor}` : "@@",
    ...quote(" ", start - above, start),
    ...quote("-", start, start + removed),
    ...Array.from({ length: added }, (_, i) => `+${comment} added ${start}.${i}`),
    ...quote(" ", start + removed, start + removed + below),
    ...reachesEnd && dice.below(2) === 0 ? ["*** End of File"] : [],
  ];
}

function hunksFor({ path, document }: Sample): string[] {
  const comment = path.endsWith(".py") ? "#" : "//";
  const starts = Array.from({ length: 1 + dice.below(3) }, () => dice.below(document.lineCount));
  return starts.sort((a, b) => a - b).flatMap((start) => hunkAt(document.lines(), start, comment));
}

/** The text that a tool leaves, or undefined if it refuses. */
function outcome(
  name: string,
  content: string,
  apply: (root: string) => Promise<boolean>,
): Promise<string | undefined> {
  return inTree(
    { [name]: content },
    async (root) => await apply(root) ? Deno.readTextFileSync(join(root, name)) : undefined,
  );
}

function classify(result: PatchResult, patch: string, ours?: string, theirs?: string): string {
  if (ours === theirs) return ours === undefined ? "both refuse" : "the same bytes";
  const isNoted = (wanted: NoteKind) => result.notes.some(({ kind }) => kind === wanted);
  if (theirs === undefined && isNoted("hunk-recovered")) return "recovered a hunk";
  if (result.instructions[0].matching?.kind === "unclear-indentation") {
    return "refused unclear indentation";
  }
  if (ours === undefined || theirs === undefined) return UNEXPLAINED;
  if (theirs === `${ours}\n`) return "left the last line unterminated";
  // Only the added lines can differ in their indentation.
  const isReindented = isNoted("indentation-corrected");
  const [a, b] = [ours, theirs].map((text) =>
    splitLines(isReindented ? text.replace(/^[ \t]+(?=\S+ added \d)/gm, "") : text)
  );
  if (isReindented && a.join("\n") === b.join("\n")) return "corrected the indentation";
  const hasAnchoredInsertion = /\n@@ .*\n(\+.*\n)+(@@|\*\*\*)/.test(patch);
  const hasSameLines = a.sort().join("\n") === b.sort().join("\n");
  return hasAnchoredInsertion && hasSameLines ? "inserted below the anchor" : UNEXPLAINED;
}

const samples = [...await pythonLibrary(), ...await npmSources()];
const verdicts: string[] = [];
while (verdicts.length < PATCHES) {
  const sample = dice.pick(samples);
  const [name, { content }] = [basename(sample.path), sample.document];
  const patch = patchOf(`*** Update File: ${name}`, ...hunksFor(sample));
  let result: PatchResult;
  const ours = await outcome(name, content, async (root) => {
    result = await applyPatch(patch, { root, accept: "all", checkSyntax: false });
    return result.status === "succeeded";
  });
  const theirs = await outcome(
    name,
    content,
    async (cwd) => (await capture(peer, [], patch, { cwd })).code === 0,
  );
  verdicts.push(classify(result!, patch, ours, theirs));
  if (verdicts.at(-1) === UNEXPLAINED) console.log(`${sample.path}\n${patch}${result!.text}`);
}
for (const [verdict, { length }] of groupBy(verdicts.sort(), String)) {
  console.log(`${length} ${verdict}`);
}
Deno.exit(verdicts.includes(UNEXPLAINED) ? 1 : 0);
