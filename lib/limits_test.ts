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

const LONG = "é".repeat(128);
const DEEP = "directory/".repeat(420);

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
for (const [what, path] of [["name", `d/${LONG}/f`], ["path", `${DEEP}f`]]) {
  refusal(`a script with too long a ${what}`, { f: "" }, `new ${path}`, /file-path.*too long\n$/);
  refusal(
    `a patch with too long a ${what}`,
    { f: "" },
    patchOf(add("a", ""), add(path, "")),
    /too long/,
  );
}
