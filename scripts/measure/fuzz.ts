// Damages the fixtures' inputs at random and runs them. No call may throw or stall, and a refusal
// must change nothing. `fuzz_store.ts` damages the history instead. Options: --seconds N, --seed N.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type EditOptions, type EditResult, openWorkspace, renderView } from "../../lib/mod.ts";
import { Delta } from "../../lib/patch/input/diff/binary.ts";
import { parseFixtures, parseSetup } from "../../lib/testing/fixture.ts";
import { row } from "../../lib/testing/inputs.ts";
import { inTree, readTree, type Tree } from "../../lib/testing/tree.ts";
import { decode } from "../../lib/text/utf8.ts";
import { PROJECT } from "../run.ts";
import { fuzzStore } from "./fuzz_store.ts";
import { Dice, samplesIn } from "./samples.ts";

const STALL_MS = 5000;
const FRAGMENTS = [
  ...["\n", "\r", "\r\n", "\t", " ", "\0", "\x1b", "\x85", "\uFEFF", "é", "😀", "\ud800"],
  ...['"', "\\", "..", ":", "/", "0", "9".repeat(30), "(", "{", "}", "|", "+", "-", "@@", "@@ "],
  ...["<<PATCH\n", "<<TEXT-\n", "\nPATCH\n", "\nrm\n", "\nmv ", "\nnew ", " EOF ", "1:e3b0"],
  ...["\n*** End of File\n", "\n*** Move to: ", "\n\\ No newline at end of file\n"],
  ...[" all ", " word ", " ALL ", "/i", "$1", "$&", "(?s)", "[^", "*", "^", "$", " +1", " -9"],
  ...["\neach *\n", "\ncut ", "\ncopy ", "\npaste EOF\n", "\nindent ", "\nmode 600\n"],
  ...["\n--- /dev/null\n", "\n+++ /dev/null\n", "\n@@ -1,0 +1 @@\n", "\ndiff --git a/f b/g\n"],
  ...["\nrename from ", "\nrename to ", "\nnew mode 100755\n", "\nGIT binary patch\n"],
  ...["\ncopy from f\ncopy to g\n", "\nnew file mode 120000\n", "\nindex 0000000..e69de29\n"],
  ...["\nliteral 0\nHcmV?d00001\n", "\ndelta 9\n", "\n-- \n", "\ncommit 1234567\n", "\n```\n"],
  ...["\n<<<<<<< SEARCH\n", "\n=======\n", "\n>>>>>>> REPLACE\n", "\\r", "\\n", "\\u0000"],
  ...[', "replace_all": true', ', "edits": [{}]', ', "path": null', '""', "[", "]"],
];

const { values } = parseArgs({
  options: { seconds: { type: "string", default: "60" }, seed: { type: "string", default: "1" } },
});
const dice = new Dice(Number(values.seed));
const seeds = samplesIn(join(PROJECT, "testdata"), /\.txt$/)
  .flatMap(({ document }) => parseFixtures(document.text).map(parseSetup))
  .map(({ tree, input }) => ({ tree, input: decode(input) ?? "" }))
  .filter(({ input }) => input !== "");

const BULK = /^(each|cut|copy|paste|indent|before|after|mode) |^(type|add) .*\b(all|word|ALL)\b/m;
const bulkSeeds = seeds.filter(({ input }) => BULK.test(input));
const diffSeeds = seeds.filter(({ input }) => /^(--- |diff --git )/.test(input));
const blockSeeds = seeds.filter(({ input }) => /^[<-]+ SEARCH/m.test(input));
const jsonSeeds = seeds.filter(({ input }) => input.includes('"old_string"'));

function damage(text: string): string {
  for (let blows = 1 + dice.below(3); blows > 0; blows--) {
    const at = dice.below(text.length + 1);
    const lineFrom = (source: string) => `\n${dice.pick(source.split("\n"))}\n`;
    const inserted = dice.pick([
      "",
      dice.pick(FRAGMENTS),
      lineFrom(text),
      lineFrom(dice.pick(seeds).input),
    ]);
    const start = inserted.endsWith("\n") && dice.below(2) ? text.indexOf("\n", at) + 1 : at;
    const added = start === at ? inserted : inserted.replace(/^\n/, "");
    text = text.slice(0, start) + added + text.slice(start + dice.pick([0, 0, 1, 5]));
  }
  return text;
}

async function check(
  root: string,
  input: string,
  run: (input: string, options: EditOptions) => Promise<EditResult>,
  translate?: EditOptions["translate"],
): Promise<boolean> {
  const [before, start] = [readTree(root), performance.now()];
  try {
    const result = await run(input, { translate, keepChanges: true });
    await renderView(result.detail, { expanded: true, width: 40 });
    assert.doesNotMatch(result.text, /[\0-\x08\x0b-\x1f]/);
    if (!result.succeeded || translate) assert.deepEqual(readTree(root), before);
    assert.ok(performance.now() - start < STALL_MS, "stalled");
    return result.succeeded;
  } catch (cause) {
    throw new Error(`failed on ${JSON.stringify({ input, before })}`, { cause });
  }
}

function fuzzEdit({ tree, input }: { tree: Tree; input: string }): Promise<boolean> {
  const translate = dice.pick([undefined, undefined, "git"] as const);
  return inTree(tree, (root) => {
    const workspace = openWorkspace({ root });
    return check(root, damage(input), workspace.edit.bind(workspace), translate);
  });
}

function fuzzRecovery(): Promise<boolean> {
  return inTree({ f: "one\ntwo\n" }, async (root) => {
    const workspace = openWorkspace({ root, session: true });
    const { text } = await workspace.edit('in f\ntype 1:0000 "1"\nadd 2:0000 "2"\n');
    const [first, second] = text.match(/C\d:\w{4}/g)!;
    const payload = `${first} ${row(1, "one")}\n${second} "two" 1\n`;
    return check(root, damage(payload), workspace.recover.bind(workspace));
  });
}

/** A damaged diff seldom gets past zlib's checksum, so deltas are made up directly. */
function fuzzDelta(): boolean {
  const [source, size] = [new Uint8Array(dice.below(4)), dice.below(4)];
  const order = () => dice.pick([0, 1, 2, 0x90, 0x91, dice.below(256)]);
  const orders = Array.from({ length: dice.below(6) }, order);
  const result = new Delta(Uint8Array.of(source.length, size, ...orders)).applyTo(source);
  assert.equal(result?.length ?? size, size);
  return result !== undefined;
}

const kinds = Object.entries({
  "any input": () => fuzzEdit(dice.pick(seeds)),
  "bulk commands": () => fuzzEdit(dice.pick(bulkSeeds)),
  "unified diffs": () => fuzzEdit(dice.pick(diffSeeds)),
  "SEARCH/REPLACE blocks": () => fuzzEdit(dice.pick(blockSeeds)),
  "string replacements": () => fuzzEdit(dice.pick(jsonSeeds)),
  "binary deltas": fuzzDelta,
  "recovery payloads": fuzzRecovery,
  "damaged stores": () => fuzzStore(dice),
}).map(([name, run]) => ({ name, run, accepted: 0 }));

let rounds = 0;
for (const end = Date.now() + 1000 * Number(values.seconds); Date.now() < end; rounds++) {
  for (const kind of kinds) if (await kind.run()) kind.accepted++;
}
for (const { name, accepted } of kinds) {
  console.log(`${name}: ${rounds} runs, ${accepted} accepted, no fault`);
}
