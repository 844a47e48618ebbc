import assert from "node:assert/strict";
import { applyForHostRoot, applyPatch } from "./mod.ts";
import { add, patchOf, remove, update } from "./testing/inputs.ts";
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
refusal(
  "a value that its count makes too many lines",
  { f: "a".repeat(1000) },
  `in f\ntype "a" 1000 "${"\\n".repeat(5001)}"`,
  /limit of 5000000 lines/,
);
refusal("a script of too many commands", { f: "" }, "in f\n".repeat(200_001), /200000 commands/);
refusal(
  "a patch of too many hunks",
  { f: "" },
  patchOf(update("f", "a", "b") + "\n@@\n+c".repeat(200_000)),
  /200000 hunks/,
);

const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(`f${i}`)).join("\n");
refusal(
  "a script of too many files",
  { f: "" },
  numbered(50_001, (path) => `new ${path}`),
  /50000 files/,
);
refusal(
  "a patch of too many instructions",
  { f: "" },
  patchOf(numbered(50_001, remove)),
  /50000 instructions/,
);
refusal(
  "a patch whose skips take too long to prove",
  { f: "" },
  patchOf(
    numbered(600, (path) => update(path, "a", "b")),
    numbered(600, remove),
    add("f/below a file", ""),
  ),
  /250000 steps/,
);

const TINY_LINES = { f: "\n".repeat(5_000_001) };
refusal("a script on too many lines", TINY_LINES, 'in f\nadd EOF "a"', /5000000 lines/);
refusal("a patch on too many lines", TINY_LINES, patchOf(update("f", "", "a")), /5000000 lines/);
refusal(
  "a script that searches too much",
  { f: `${"x".repeat(16 * 2 ** 20)}a` },
  `in f\n${'type "a" "a"\n'.repeat(1025)}`,
  /searches passes the limit of 16384 MiB/,
);
refusal(
  "a patch whose recovery searches too much",
  { "f.py": `${"x".repeat(16 * 2 ** 20)}\n${numbered(1025, (name) => name)}\n` },
  patchOf(`*** Update File: f.py\n${numbered(1025, (name) => `@@\n stale\n-${name}\n+y`)}`),
  /recovery searches passes the limit of 16384 MiB/,
);
refusal(
  "a patch whose recovery parses too much",
  { "f.py": `${"x".repeat(32 * 2 ** 20)}\nf(\n  1)\n` },
  patchOf(update("f.py", "f(1)", "f(2)")),
  /recovery parses passes the limit of 32 MiB/,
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
