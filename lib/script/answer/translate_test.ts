import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runPatch, runScript } from "../../testing/dialects.ts";
import { inTree, readTree } from "../../testing/tree.ts";
import { joinLines } from "../../text/escape.ts";

/** Gives whether the script was valid. If so, its translation has to do the same, even strictly. */
async function agrees(tree, script) {
  const direct = await inTree(tree, async (root) => {
    const { diagnostic } = await runScript(script, "apply", { root });
    return diagnostic ? undefined : readTree(root);
  });
  if (!direct) return false;
  await inTree(tree, async (root) => {
    const { patch } = await runScript(script, "translate", { root });
    const result = patch && await runPatch(patch, { root, strict: true });
    assert.deepEqual(readTree(root), direct, `${script}\n${patch}\n${result && result.text}`);
    assert.deepEqual(result ? result.notes : [], []);
  });
  return true;
}

// A short pattern, repeated, with a few changes: nearly every hunk has twins.
const line = fc.constantFrom("", "a", "a", "b", "  a", "- a", "@@", "*** End Patch");
const versions = fc.record({
  pattern: fc.array(line, { minLength: 1, maxLength: 4 }),
  repeats: fc.integer({ min: 0, max: 20 }),
  changes: fc.array(fc.tuple(fc.nat(80), fc.nat(2), fc.array(line, { maxLength: 3 })), {
    maxLength: 5,
  }),
  mark: fc.constantFrom("", "", "\uFEFF"),
});

Deno.test("a translated edit applies by default, however the file repeats itself", async () => {
  const property = fc.asyncProperty(versions, async ({ pattern, repeats, changes, mark }) => {
    const before = Array(repeats).fill(pattern).flat().concat("a");
    const after = changes.reduce(
      (lines, [at, count, added]) => lines.toSpliced(at % (lines.length + 1), count, ...added),
      before,
    );
    fc.pre(after.length > 0);
    const script = `in f\ntype ALL ${JSON.stringify(joinLines(after))}\n`;
    assert.ok(await agrees({ f: mark + joinLines(before) }, script));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("so do translated additions, moves and deletions, which replace no file", async () => {
  const name = fc.constantFrom("a", "b", "c", "d");
  const command = fc.tuple(name, name).chain(([one, other]) =>
    fc.constantFrom(
      `in ${one}\nrm`,
      `in ${one}\nmv ${other}`,
      `in ${one}\ntype ALL "${other}\\n"`,
      `new ${one}\ntype "${other}\\n"`,
    )
  );
  const tree = { a: "1\n2\n3\n", b: "4\n5\n6\n" };
  let valid = 0;
  const property = fc.asyncProperty(
    fc.array(command, { minLength: 1, maxLength: 3 }),
    async (commands) => void (valid += Number(await agrees(tree, joinLines(commands)))),
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  assert.ok(valid > 30);
});
