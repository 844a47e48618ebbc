import assert from "node:assert/strict";
import { hpatch } from "../testing/command.ts";
import { inTree, readTree } from "../testing/tree.ts";
import { GUIDE } from "./guide.ts";

const examples = GUIDE.match(/(^ {4}.*\n)+/gm)!.map((block) => block.replace(/^ {4}/gm, ""));
const [, rows, command, recovery] = examples;
const script = command.split("\n").slice(1, -2).join("\n");
const TREE = { "app.py": rows.replace(/^\S+ /gm, "") };
const EDITED = {
  "app.py": `def welcome(name):\n    text = f"hi {name}"\n    print(text)\nwelcome('you')\n`,
  "docs/notes.txt": "Renamed greet.\n",
};

Deno.test("the guide's rows are real, and its script does what it shows", () =>
  inTree(TREE, async (root) => {
    assert.equal((await hpatch(root, ["read", "app.py"])).stdout, rows);
    await hpatch(root, [], script);
    assert.deepEqual(readTree(root), EDITED);
  }));

Deno.test("the guide's recovery mends its script after the line has changed", () =>
  inTree({ "app.py": TREE["app.py"].replace('"hi"', '"hello"') }, async (root) => {
    const session = ["--session", "s.json"];
    await hpatch(root, session, script);
    await hpatch(root, ["recover", ...session], /'(.*)'/.exec(recovery)![1]);
    assert.equal(readTree(root)["app.py"], EDITED["app.py"]);
  }));
