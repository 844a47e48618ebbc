// Damages a history's files between calls. Whatever is lost, a call may only do what it would have
// done with a whole history, or with none, or refuse.
import assert from "node:assert/strict";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { FIRST_RECORD } from "../../lib/history/store/segment.ts";
import { openWorkspace } from "../../lib/mod.ts";
import { row } from "../../lib/testing/inputs.ts";
import { inTree, readTree, stateBeside, type Tree } from "../../lib/testing/tree.ts";
import type { Dice } from "./samples.ts";

const START = { f: "one\ntwo\nthree\n", g: "gone\n" };
const EDITS = [
  `in f\nbefore ${row(1, "one")} "zero"`,
  'in g\nrm\nnew d/h\ntype "fresh\\n"',
  'in f\ntype "three" "3"\nin d/h\nmv i',
];

/** Whether the call after the damage was accepted. */
export function fuzzStore(dice: Dice): Promise<boolean> {
  return inTree(START, async (root) => {
    const history = stateBeside(root);
    const workspace = openWorkspace({ root, history });
    await workspace.read({ path: "f" });
    const trees: Tree[] = [START];
    for (const edit of EDITS) {
      assert.ok((await workspace.edit(edit)).succeeded);
      trees.push(readTree(root));
    }
    const latest = trees.at(-1)!;
    const calls = [
      { name: "undo", run: () => workspace.undo(), leaves: trees.at(-2) },
      { name: "undo 3", run: () => workspace.undo({ edit: 3 }), leaves: trees.at(-2) },
      { name: "redo", run: () => workspace.redo(), leaves: latest },
      {
        name: "an edit at an old row",
        run: () => workspace.edit(`in f\ntype ${row(2, "two")} "2"`),
        leaves: { ...latest, f: "zero\none\n2\n3\n" },
      },
    ];
    const { name, run, leaves } = dice.pick(calls);
    const blows = Array.from({ length: 1 + dice.below(3) }, () => damage(history, dice));
    try {
      await workspace.log();
      const { succeeded } = await run();
      const tree = readTree(root);
      assert.deepEqual(tree, succeeded ? leaves : latest);
      // The history must serve again from here on.
      assert.ok((await workspace.edit('new later\ntype "x"')).succeeded);
      const undone = await workspace.undo();
      assert.equal(isDeepStrictEqual(readTree(root), tree), undone.succeeded);
      return succeeded;
    } catch (cause) {
      throw new Error(`${name} failed after ${blows.join(", ")}`, { cause });
    }
  });
}

/** Cuts one segment short, or flips a bit in it, and says where. */
function damage(history: string, dice: Dice): string {
  const files = Array.from(Deno.readDirSync(history), ({ name }) => join(history, name)).sort();
  const filled = files.filter((one) => Deno.statSync(one).size > 0);
  if (filled.length === 0) return "nothing";
  const file = dice.pick(filled);
  const bytes = Deno.readFileSync(file);
  // Most of the table is empty, so a blow at random would seldom hit anything.
  const used = [...bytes.subarray(0, FIRST_RECORD).keys()].filter((at) => bytes[at] !== 0);
  if (used.length === 0) return "nothing";
  const at = bytes.length > FIRST_RECORD && dice.below(3)
    ? FIRST_RECORD + dice.below(bytes.length - FIRST_RECORD)
    : dice.pick(used);
  if (dice.below(4) === 0) {
    Deno.truncateSync(file, at);
    return `a cut at byte ${at}`;
  }
  const bit = dice.below(8);
  bytes[at] ^= 1 << bit;
  Deno.writeFileSync(file, bytes);
  return `a flip of bit ${bit} in byte ${at}`;
}
