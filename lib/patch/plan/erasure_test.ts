import assert from "node:assert/strict";
import { hpatch } from "../../testing/command.ts";
import { add, move, patchOf, remove, update } from "../../testing/inputs.ts";
import { inTree, readTree, writeTree } from "../../testing/tree.ts";

const SHOWN = "salt\npepper\ncumin\n";

/** Runs `use` on a file that hpatch has printed, and to which someone has then added `lines`. */
function afterAnotherWriter(lines, use) {
  return inTree({ f: SHOWN, g: SHOWN }, async (root) => {
    await hpatch(root, ["read", "f"], "");
    writeTree(root, { f: SHOWN + lines });
    await use(root);
  });
}

const ERASING = {
  "an add": patchOf(add("f", "sugar")),
  "a delete": patchOf(remove("f")),
  "a move over the file": patchOf(move("g", "f")),
  "a delete after a move": patchOf(move("f", "h"), remove("h")),
  "a delete after an update": patchOf(update("f", "salt", "sugar"), remove("f")),
};

for (const [name, patch] of Object.entries(ERASING)) {
  Deno.test(`${name} shows another writer's lines first, and then passes`, async () => {
    const lines = Array.from({ length: 45 }, (_, i) => `mace ${i}\n`).join("");
    await afterAnotherWriter(lines, async (root) => {
      const { code, stderr } = await hpatch(root, [], patch);
      assert.equal(code, 1);
      assert.match(stderr, /erases 45 lines.*file-changed[^]*mace 0\b[^]*mace 44/);
      assert.equal(readTree(root).f, SHOWN + lines);
      assert.equal((await hpatch(root, [], patch)).code, 0);
    });
  });
}

Deno.test("a patch that keeps or quotes another writer's lines erases nothing unseen", async () => {
  const keeping = patchOf(add("f", "mace"));
  const quoting = "--- a/f\n+++ /dev/null\n@@ -1,4 +0,0 @@\n-salt\n-pepper\n-cumin\n-mace\n";
  for (const patch of [keeping, quoting]) {
    await afterAnotherWriter("mace\n", async (root) => {
      assert.equal((await hpatch(root, [], patch)).code, 0);
    });
  }
});

Deno.test("a file can be replaced once all of it has been printed, and not just a part", async () => {
  await inTree({ f: SHOWN }, async (root) => {
    const replace = () => hpatch(root, [], patchOf(add("f", "sugar")));
    await hpatch(root, ["read", "f", "1:2"], "");
    assert.match((await replace()).stderr, /doubt: file-replaced/);
    await hpatch(root, ["read", "f"], "");
    assert.equal((await replace()).code, 0);
  });
});
