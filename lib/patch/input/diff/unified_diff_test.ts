import assert from "node:assert/strict";
import { join } from "node:path";
import { runPatch } from "../../../testing/dialects.ts";
import { tryPatch } from "../../../testing/feedback.ts";
import { inTree, readTree } from "../../../testing/tree.ts";
import { encode } from "../../../text/utf8.ts";
import { blobId } from "./binary.ts";

const adding = (path) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+n\n`;

/** The files that a diff makes when it is applied in `pkg`. */
function madeInSubfolder(diff, gitFile = ".git/HEAD") {
  const tree = { [gitFile]: "", "pkg/keep": "" };
  return inTree(tree, async (top) => {
    await runPatch(diff, { root: join(top, "pkg") });
    return Object.keys(readTree(top)).filter((path) => !(path in tree));
  });
}

Deno.test("in a subfolder, a git diff's paths all start from the top, or none does", async () => {
  assert.deepEqual(await madeInSubfolder(adding("pkg/n")), ["pkg/n"]);
  assert.deepEqual(await madeInSubfolder(adding("pkg/n"), ".git"), ["pkg/n"]);
  assert.deepEqual(await madeInSubfolder(adding("src/n")), ["pkg/src/n"]);
  assert.deepEqual(await madeInSubfolder(adding("pkg/n") + adding("src/n")), []);
  assert.deepEqual(await madeInSubfolder("--- /dev/null\n+++ b/pkg/n\n@@\n+n\n"), ["pkg/pkg/n"]);
});

async function gitDiff(before, after, hunk) {
  const [old, fresh] = await Promise.all([before, after].map((text) => blobId(encode(text))));
  const index = `index ${old.slice(0, 7)}..${fresh.slice(0, 7)} 100644`;
  return `diff --git a/f b/f\n${index}\n--- a/f\n+++ b/f\n${hunk}`;
}

Deno.test("a git diff that is cut off at any character changes nothing", async () => {
  const [before, after] = ["one\ntwo\nthree\n", "one\n2\n33\n"];
  const diff = await gitDiff(before, after, "@@ -1,3 +1,3 @@\n one\n-two\n-three\n+2\n+33\n");
  for (let length = 1; length <= diff.length; length++) {
    const part = diff.slice(0, length);
    const { status, after: { f } } = await tryPatch({ f: before }, part);
    const isWhole = length >= diff.length - 1;
    assert.deepEqual([status, f], isWhole ? ["succeeded", after] : ["failed", before], part);
  }
});

Deno.test("a result that the index line names is not taken for a model's slip", async () => {
  const [before, after] = ["a\nb\n", "// ... existing code ...\n"];
  const hunk = `@@ -1,2 +1 @@\n-a\n-b\n+${after}`;
  assert.equal((await tryPatch({ f: before }, await gitDiff(before, after, hunk))).after.f, after);
  assert.equal((await tryPatch({ f: before }, await gitDiff(before, "", hunk))).after.f, before);
});

Deno.test("a folder that a git diff empties goes, unless the diff fills it again", async () => {
  const deletion = "diff --git a/d/e/f b/d/e/f\ndeleted file mode 100644\n";
  assert.deepEqual((await tryPatch({ "d/e/f": "", "d/g": "" }, deletion)).after, { "d/g": "" });
  await inTree({ "d/e/f": "" }, async (root) => {
    Deno.chmodSync(join(root, "d"), 0o700);
    await runPatch(deletion + adding("d/n"), { root });
    assert.deepEqual(readTree(root), { "d/n": "n\n" });
    assert.equal(Deno.statSync(join(root, "d")).mode & 0o777, 0o700);
  });
});
