import assert from "node:assert/strict";
import { dialectOf } from "./dialect_of.ts";

Deno.test("a script starts with a command, below any comments, whatever its values hold", () => {
  const value = "\ntype <<PATCH\n*** Begin Patch\n--- a\n+++ b\nPATCH\n";
  const starts = ["in a", "each *.ts", "mode 755", "rm", "\ufeff# why\r\n\r\n# how\r\nnew a\r"];
  for (const start of starts) assert.equal(dialectOf(start + value), "script", start);
  assert.equal(dialectOf("what now"), "script");
});

Deno.test("a patch is known indented, inside JSON, and as a unified diff", () => {
  const patches = [
    "Here it is:\n*** Begin Patch\n",
    "<<END\n  *** Begin Patch\n  *** End Patch\nEND",
    '{"input": "*** Begin Patch\\n"}',
    "# fix\n--- a\r\n+++ b\r\n",
    "diff --git a/a b/a\n",
  ];
  for (const patch of patches) assert.equal(dialectOf(patch), "patch", patch);
});
