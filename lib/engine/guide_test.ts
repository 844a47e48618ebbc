import assert from "node:assert/strict";
import { hpatch } from "../testing/command.ts";
import { inTree, readTree } from "../testing/tree.ts";
import { GUIDE, SCRIPT_REFERENCE } from "./guide.ts";

const examples = GUIDE.match(/(^ {4}.*\n)+/gm)!.map((block) => block.replace(/^ {4}/gm, ""));
const [finders, rows, command, ...scripts] = examples;
const APP = rows.replace(/^\S+ /gm, "");
const TREE = { "app.py": APP };

const RESULTS = {
  "# Change lines": { "app.py": 'def greet(name):\n    print("hi", name)\n' },
  "# Rename": { "app.py": APP.replace("greet", "welcome") },
  "# Move": { "app.py": "", "util.py": `import os\n\n\n${APP}` },
  "# Wrap": {
    "app.py": `def greet(name):
    try:
        text = f"hi {name}"
        print(text)
    finally:
        close()
`,
  },
};

Deno.test("the guide's rows are real, its first script works, and undo takes it back", () =>
  inTree(TREE, async (root) => {
    const read = /`hpatch (read .*?)`/.exec(GUIDE)![1].split(" ");
    assert.equal((await hpatch(root, read)).stdout, rows);
    await hpatch(root, ["--agent"], command.split("\n").slice(1, -2).join("\n"));
    assert.deepEqual(readTree(root), { "app.py": APP.replace("hi", "hello") });
    await hpatch(root, ["undo"]);
    assert.deepEqual(readTree(root), TREE);
  }));

Deno.test("the commands that find lines give rows, with all the options that are listed", () =>
  inTree(TREE, async (root) => {
    const samples = { "PATH": "app.py", "NAME": "greet", "START:END": "1:2", "REGEX": "greet" };
    for (const usage of finders.trim().split("\n")) {
      const words = usage.replace(/ {2}.*|\.{3}|[[\]]/g, "").split(" ").slice(1)
        .map((word) => ({ ...samples, N: "1", GLOB: "*.py" })[word] ?? word);
      const { stdout } = await hpatch(root, words);
      assert.ok(stdout.includes(words.includes("-l") ? "app.py" : rows.split(" ")[0]), usage);
    }
  }));

Deno.test("each script of the reference does what its comment says", async () => {
  const titles = scripts.map((script) => script.split("\n")[0]);
  assert.deepEqual(titles, Object.keys(RESULTS));
  for (const [i, script] of scripts.entries()) {
    await inTree(TREE, async (root) => {
      await hpatch(root, ["--agent"], script);
      assert.deepEqual(readTree(root), RESULTS[titles[i]]);
    });
  }
});

Deno.test("the reference fits in a tool's description, and needs no shell", () => {
  assert.ok(SCRIPT_REFERENCE.length < 1800);
  assert.doesNotMatch(SCRIPT_REFERENCE, /hpatch|--\w/);
});
