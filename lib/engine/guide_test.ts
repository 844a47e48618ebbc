import assert from "node:assert/strict";
import { hpatch } from "../testing/command.ts";
import { inTree, readTree } from "../testing/tree.ts";
import { GUIDE, scriptReference } from "./guide.ts";

const blocks = GUIDE.match(/(^ {4}.*\n)+/gm)!.map((block) => block.replace(/^ {4}/gm, ""));
const [finders, listing] = blocks;
const APP = listing.replace(/^in .*\n|^\d+\t/gm, "");
const TREE = { "app.py": APP };

Deno.test("the guide's listing is real", () =>
  inTree(TREE, async (root) => {
    assert.equal((await hpatch(root, ["read", "--agent", "app.py"])).stdout, listing);
  }));

Deno.test("the commands that find lines work, with all the options that are listed", () =>
  inTree(TREE, async (root) => {
    const samples = { "PATH": "app.py", "NAME": "greet", "START:END": "1:2", "REGEX": "greet" };
    for (const usage of finders.trim().split("\n")) {
      const words = usage.replace(/\.{3}|[[\]]/g, "").split(" ").slice(1)
        .map((word) => ({ ...samples, N: "1", GLOB: "*.py" })[word] ?? word);
      const { stdout } = await hpatch(root, words);
      assert.ok(stdout.includes(words.includes("-l") ? "app.py" : listing.split("\n")[0]), usage);
    }
  }));

for (const form of ["tags", "rows"]) {
  const reference = scriptReference(form);

  Deno.test(`the example for ${form} edits the guide's file, and undo takes it back`, () =>
    inTree(TREE, async (root) => {
      await hpatch(root, [], reference.split("\n\n")[1]);
      const edited = 'def greet(name):\n    check(name)\n    print("hi", name)\n';
      assert.deepEqual(readTree(root), { "app.py": edited });
      await hpatch(root, ["undo"]);
      assert.deepEqual(readTree(root), TREE);
    }));

  Deno.test(`the reference for ${form} needs no shell`, () => {
    assert.doesNotMatch(reference, /hpatch|--\w/);
  });
}
