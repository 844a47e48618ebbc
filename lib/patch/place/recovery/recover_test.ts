import assert from "node:assert/strict";
import { ledgerRows, tryPatch } from "../../../testing/feedback.ts";
import { patchOf } from "../../../testing/inputs.ts";

const SPECIFIC =
  "Use apply_patch again with more specific surrounding context or smaller changes " +
  "if needed.";

/** Each group follows context that the file lacks, so only recovery can place it. */
function recovering(path, content, ...groups) {
  const chunks = groups.map((group) => `@@\n outdated\n${group}`);
  const patch = patchOf(`*** Update File: ${path}`, ...chunks);
  return tryPatch({ [path]: content }, patch, undefined, { accept: ["context-differs"] });
}

async function clauseFor(content, ...groups) {
  const { text, after } = await recovering("f", content, ...groups);
  assert.deepEqual(after, { f: content });
  assert.doesNotMatch(text, /outdated|alpha|beta|gamma/);
  return ledgerRows(text)[0].replace("1. [FAILED] Update f - ", "");
}

Deno.test("each failure has its evidence and guidance, and none of the patch's text", async () => {
  assert.equal(
    await clauseFor("beta\n", "-alpha"),
    "Old content was not found. Read the current file and use apply_patch again with updated " +
      "instructions if needed.",
  );
  assert.equal(
    await clauseFor("x\nbeta\n", "-alpha\n+beta"),
    "Requested replacement found at line 2, but old content was not found. Inspect the reported " +
      "lines and use apply_patch again with updated instructions if needed.",
  );
  assert.equal(
    await clauseFor("alpha\nbeta\n", "-beta", "-alpha"),
    "The requested changes match in reverse source-file order at line 1 and line 2. Use " +
      "apply_patch again with the requested changes in source-file order if needed.",
  );
  assert.match(
    await clauseFor("alpha\nbeta\ngamma\n", "-alpha\n-beta", "-beta\n-gamma"),
    /^The requested changes overlap at lines 2-3 and lines 1-2. Use apply_patch again .*separated/,
  );
  assert.equal(
    await clauseFor("alpha\nx\nalpha\n", "-alpha"),
    `Matching locations at line 1 and line 3 produce different results. ${SPECIFIC}`,
  );
});

Deno.test("64 places for a group are taken, and 65 are not", async () => {
  const { after } = await recovering("f", "alpha\n".repeat(64), "-alpha");
  assert.equal(after.f, "alpha\n".repeat(63));
  assert.equal(
    await clauseFor("alpha\n".repeat(65), "-alpha"),
    `65 matching locations were found, which is over the limit of 64. ${SPECIFIC}`,
  );
});

Deno.test("256 mappings are compared, and more are not", async () => {
  const runs = (alphas, betas) => "alpha\n".repeat(alphas) + "beta\n".repeat(betas);
  assert.equal((await recovering("f", runs(16, 16), "-alpha", "-beta")).after.f, runs(15, 15));
  assert.equal(
    await clauseFor(runs(16, 17), "-alpha", "-beta"),
    `More than 256 possible ways to apply the requested changes were found. ${SPECIFIC}`,
  );
});

for (const count of [1, 8, 9, 100, 500]) {
  Deno.test(`${count} groups, each found by lines and by tokens, are one mapping`, async () => {
    const calls = (name) => Array.from({ length: count }, (_, i) => `${name}(${i});\n`).join("");
    const groups = Array.from({ length: count }, (_, i) => `-old(${i});\n+fresh(${i});`);
    assert.equal((await recovering("f.ts", calls("old"), ...groups)).after["f.ts"], calls("fresh"));
  });
}

Deno.test("rewrapped code is found in all eight languages", async () => {
  const call = "run(first,\n    second);";
  const files = {
    "a.js": call,
    "a.jsx": call,
    "a.ts": call,
    "a.tsx": call,
    "a.py": call,
    "a.go": `package p\nfunc f() {\n${call}\n}`,
    "a.java": `class C { void f() {\n${call}\n} }`,
    "a.scala": `object O { def f() = {\n${call}\n} }`,
  };
  for (const [path, content] of Object.entries(files)) {
    const { after, notes } = await recovering(
      path,
      `${content}\n`,
      "-run(first, second);\n+done();",
    );
    assert.equal(after[path], `${content.replace(call, "done();")}\n`, path);
    assert.equal(notes.at(-1).kind, "hunk-recovered");
  }
});
