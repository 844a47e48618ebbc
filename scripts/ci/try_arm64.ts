// A smoke test of the bundle on the arm64 Deno that is the argument, under qemu.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { inTree, isolatedIn, readTree } from "../../lib/testing/tree.ts";
import { capture } from "../run.ts";
import { bundleIn } from "./bundled.ts";

const EMULATED = ["-L", "/usr/aarch64-linux-gnu", resolve(Deno.args[0])];
const TREE = { "a.py": "n = 1\n", "a.txt": "one\n" };

await inTree(TREE, async (root) => {
  const start = [...EMULATED, ...await bundleIn(join(root, ".."))];
  const options = { cwd: root, env: { ...isolatedIn(root), DENO_DIR: join(root, "../cache") } };
  const hpatch = async (args: string[], input = "") => {
    const run = await capture("qemu-aarch64-static", [...start, ...args], input, options);
    assert.equal(run.code, 0, run.stderr);
  };
  // Emulated, a parser can miss its deadline. It is loaded and run all the same.
  await hpatch(["--accept=syntax-broken"], 'in a.py\ntype "1" "2"\nin a.txt\ntype "one" "two"\n');
  assert.deepEqual(readTree(root), { "a.py": "n = 2\n", "a.txt": "two\n" });
  await hpatch(["undo"]);
  assert.deepEqual(readTree(root), TREE);
});
console.log("The bundle edits on arm64.");
