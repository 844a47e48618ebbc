import assert from "node:assert/strict";
import { applyForHostRoot, applyPatch } from "./mod.ts";
import { add, patchOf } from "./testing/inputs.ts";
import { inTree, readTree } from "./testing/tree.ts";

const refusal = (name, tree, input, message) =>
  Deno.test(`${name} is refused, and nothing changes`, () =>
    inTree(tree, async (root) => {
      const text = input.startsWith("***")
        ? (await applyPatch(input, { root })).text
        : (await applyForHostRoot(root, input)).diagnostic;
      assert.match(text, message);
      assert.deepEqual([readTree(root), [...Deno.readDirSync(root)].length], [tree, 1]);
    }));

refusal(
  "a patch of too many lines",
  { f: "" },
  patchOf(add("g", "\n+".repeat(2e6))),
  /2000000 lines/,
);
refusal(
  "a count past the limit",
  { f: "a".repeat(3e6) },
  'in f\ntype "a" 3000000 ""',
  /edited places/,
);
refusal(
  "a value that its count makes too large",
  { f: "a".repeat(1000) },
  `in f\ntype "a" 1000 "${"x".repeat(70_000)}"`,
  /limit of 64 MiB/,
);

const IMPOSSIBLE = [
  ["too long a name", `d/${"é".repeat(128)}/f`, /too long/],
  ["too long a path", `${"directory/".repeat(420)}f`, /too long/],
  ["a NUL in a name", "d/a\0b", /NUL byte/],
];
for (const [what, path, message] of IMPOSSIBLE) {
  refusal(`a script with ${what}`, { f: "" }, `new ${path}`, message);
  refusal(`a patch with ${what}`, { f: "" }, patchOf(add("a", ""), add(path, "")), message);
}
