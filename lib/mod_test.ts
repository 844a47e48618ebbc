import assert from "node:assert/strict";
import * as hpatch from "./mod.ts";
import { add, patchOf, row } from "./testing/inputs.ts";
import { inTree, readTree } from "./testing/tree.ts";

const TREE = { a: "one\ntwo\n" };
const SCRIPT = `in a\ntype ${row(1, "one")} "uno\\neins"\n`;
const EDITED = { a: "uno\neins\ntwo\n" };

Deno.test("the library exports only what it will support for good", () => {
  assert.deepEqual(Object.keys(hpatch), [
    "Session",
    "apply",
    "applyForHost",
    "applyForHostRoot",
    "applyPatch",
    "openWorkspace",
    "renderView",
    "translateForHostAt",
  ]);
});

Deno.test("apply gives nothing, or throws the diagnostic", () =>
  inTree(TREE, async (root) => {
    assert.equal(await hpatch.apply(SCRIPT, { root }), undefined);
    await assert.rejects(hpatch.apply(SCRIPT, { root }), /reason row-stale/);
    assert.deepEqual(readTree(root), EDITED);
  }));

Deno.test("a host gets the outcome, the aliases and its own attempt", () =>
  inTree(TREE, async (root) => {
    const attempt = { callId: "mine", number: 3 };
    const result = await hpatch.applyForHostRoot(root, SCRIPT, { attempt });
    assert.deepEqual(result.outcome, { stage: "applied", status: "succeeded" });
    assert.deepEqual(result.change, { files: 1, alreadySatisfied: false, applied: true });
    assert.deepEqual(result.targetAliases, [
      { path: "a", before: row(1, "one"), after: `${row(1, "uno")}..${row(2, "eins")}` },
    ]);
    assert.deepEqual(result.attempt, attempt);
  }));

Deno.test("a translation writes nothing, and applyPatch takes it", () =>
  inTree(TREE, async (root) => {
    const { patch, patchSummary } = await hpatch.translateForHostAt(root, SCRIPT);
    assert.deepEqual(readTree(root), TREE);
    assert.deepEqual(patchSummary, { files: 1, bytes: patch!.length });
    await hpatch.applyPatch(patch!, { root });
    assert.deepEqual(readTree(root), EDITED);
  }));

Deno.test("a satisfied script translates to an empty patch", () =>
  inTree(TREE, async (root) => {
    const { patch, change } = await hpatch.translateForHostAt(root, 'in a\ntype "one" "one"');
    assert.deepEqual([patch, change.alreadySatisfied], ["", true]);
  }));

Deno.test("the hook hears of each rejection, without text, and cannot change the outcome", () =>
  inTree(TREE, async (root) => {
    const heard = [];
    const { failures } = await hpatch.applyForHost('in a\n\ntype "secret" 2 ""\nadd 1:0000 "x"', {
      root,
      onRejection: (rejection) => assert.fail(String(heard.push(rejection))),
    });
    const common = { path: "a", category: "edit" };
    assert.deepEqual(heard, [
      {
        ...common,
        command: 2,
        sourceLine: 3,
        operation: "type",
        reason: "occurrence-missing",
        target: "text-multiple",
      },
      {
        ...common,
        command: 3,
        sourceLine: 4,
        operation: "add",
        reason: "row-stale",
        target: "line",
      },
    ]);
    assert.equal(failures.length, 2);
  }));

Deno.test("an aborted call gives no report or patch, and changes nothing", () =>
  inTree(TREE, async (root) => {
    const signal = AbortSignal.abort();
    for (const run of [hpatch.applyForHostRoot, hpatch.translateForHostAt]) {
      const { report, patch, failures } = await run(root, SCRIPT, { signal });
      assert.deepEqual([report, patch, failures[0].scope], ["", undefined, "new-transaction"]);
    }
    await hpatch.applyPatch(patchOf(add("b", "x")), { root, signal });
    assert.deepEqual(readTree(root), TREE);
  }));
