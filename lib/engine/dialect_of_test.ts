import assert from "node:assert/strict";
import { dialectOf } from "./dialect_of.ts";

function assertAll(dialect, ...inputs) {
  for (const input of inputs) assert.equal(dialectOf(input), dialect, input);
}

const BLOCK = "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n";

Deno.test("a script starts with a command, below any comments, whatever its values hold", () => {
  const starts = [
    "in a",
    "each *.ts",
    "rm",
    "rm a",
    "unset k",
    "\ufeff# why\r\n\r\n# how\r\nnew a\r",
  ];
  for (const value of ["*** Begin Patch\n--- a\n+++ b\n", BLOCK]) {
    assertAll("script", ...starts.map((start) => `${start}\ntype <<PATCH\n${value}PATCH\n`));
  }
});

Deno.test("a script with a mistyped first command is still one", () => {
  assertAll(
    "script",
    "IN a.txt\n",
    "in\n",
    'open a.txt\ntype "x" "y"\n',
    'inn a.txt\nreplace 1:0a1b "y"\n',
    "```\nin a.txt\nrm\n```\n",
    "file a.md\ntype ALL <<PATCH\n*** Begin Patch\nPATCH\n",
  );
});

Deno.test("a patch is known in each of its forms", () => {
  assertAll(
    "patch",
    "Here it is:\n*** Begin Patch\n",
    "<<END\n  *** Begin Patch\n  *** End Patch\nEND",
    '{"input": "*** Begin Patch\\n"}',
    "# fix\n--- a\r\n+++ b\r\n",
    "diff --git a/a b/a\n",
    "commit 0123456789abcdef0123456789abcdef01234567\nAuthor: A\n\n    in a hurry\n",
    `a.py\n${BLOCK}`,
    `add this to the file:\n\na.py\n${BLOCK}`,
    '\ufeff{\n  "path": "a",\n  "old_string": "*** Begin Patch",\n  "new_string": ""\n}',
  );
});

Deno.test("anything else is of no known form", () => {
  assertAll("unknown", "what now", '{"a": 1}', "def f():\n    return 1\n", "@@\n-x\n+y\n");
});
