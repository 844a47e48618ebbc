import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { runScript } from "../testing/dialects.ts";
import { tryPatch } from "../testing/feedback.ts";
import { add, patchOf, remove, row, update } from "../testing/inputs.ts";
import { inTree } from "../testing/tree.ts";
import { renderView } from "./render.ts";

const TREE = { "a.ts": "const one = 1;\nconst two = 2;\n" };
const EDIT = update("a.ts", "const one = 1;", "const one = 100;");

Deno.test("one result renders collapsed, expanded and for debugging", async () => {
  const result = await tryPatch(TREE, patchOf(EDIT));
  const heading = "• Edited a.ts (+1 -1)\n";
  const full =
    `${heading}    1 - const one = 1;\n    1 + const one = 100;\n    2   const two = 2;\n`;
  const title = "apply_patch (debug)\n";
  assert.equal(await renderView(result), heading);
  assert.equal(await renderView(result, { expanded: true }), full);
  assert.equal(await renderView(result, { debug: true }), title + result.text);
  assert.equal(await renderView(result, { debug: true, expanded: true }), title + full);
});

Deno.test("the debug setting leaves a preview as it is", async () => {
  const result = await tryPatch(TREE, patchOf(EDIT), undefined, { dryRun: true });
  assert.match(await renderView(result), /^• Would edit a.ts[^]*\[PLANNED\]/);
  assert.equal(await renderView(result, { debug: true }), await renderView(result));
});

Deno.test("with a ledger, each diff sits under its instruction", async () => {
  const result = await tryPatch(TREE, patchOf(add("b", "x"), remove("c")));
  assert.equal(
    await renderView(result, { expanded: true }),
    `• Added b (+1 -0)

Patch instruction results:
1. [APPLIED] Add b
    1 + x
2. [NO CHANGE] Delete c — Path already absent.
`,
  );
});

Deno.test("colour marks keywords and changed words, and changes no text", async () => {
  const result = await tryPatch(TREE, patchOf(EDIT));
  const colored = await renderView(result, { expanded: true, color: true });
  assert.match(colored, /38;5;177mconst\x1b/);
  assert.match(colored, /48;5;28;[\d;]*m100\x1b/);
  assert.equal(stripVTControlCharacters(colored), await renderView(result, { expanded: true }));
});

Deno.test("wrapping counts wide characters, accents and tabs by their columns", async () => {
  const result = await tryPatch({}, patchOf(add("b", "\tx日本語日本語e\u0301😀日本語")));
  const rows = (await renderView(result, { expanded: true, width: 20 })).split("\n").slice(1);
  assert.deepEqual(rows, ["    1 +     x日本語", "        日本語e\u0301😀日", "        本語", ""]);
});

Deno.test("no control or direction override reaches the terminal", async () => {
  const result = await tryPatch({}, patchOf(add("a\x1b[2J", "\x07\x9b\u202e"), remove("\x1b")));
  for (const options of [{ expanded: true }, { debug: true }]) {
    assert.doesNotMatch(await renderView(result, options), /[\0-\t\v-\x1f\x7f-\x9f\u202e]/);
  }
});

const viewOf = (tree, script, options = {}) =>
  inTree(tree, async (root) => {
    const result = await runScript(script, "apply", { root, keepChanges: true });
    return await renderView(result, { expanded: true, ...options });
  });

Deno.test("code wraps at blanks, but not in its indentation", async () => {
  const script = 'new a\ntype "  call(first, second, third)\\n    abcdefghijklmnopq\\n"';
  assert.deepEqual((await viewOf({}, script, { width: 24 })).split("\n").slice(1), [
    "    1 +   call(first,",
    "        second, third)",
    "    2 +     abcdefghijkl",
    "        mnopq",
    "",
  ]);
});

Deno.test("lines that only moved in or out are shown once", async () => {
  const [first, last] = [row(1, "a"), row(3, "b")];
  assert.equal(
    await viewOf(
      { f: "a\n\nb\nc\n  d\n" },
      `in f\nbefore ${first} "{"\nindent ${first}..${last} +1\nafter ${last} "}"\ntype "  d" "d"`,
    ),
    `• Edited f (+5 -3)
    1 + {
    2 >   a  (indented)
    3${"   "}
    4 >   b
    5 + }
    6   c
    7 < d  (dedented)
`,
  );
  assert.match(await viewOf({ f: "\ta\n" }, 'in f\ntype "\\t" "  "'), /1 ~ {3}a {2}\(indentation/);
});

Deno.test("a change of mode is shown", async () => {
  assert.equal(await viewOf({ f: "x\n" }, "in f\nmode 700"), "• Edited f (+0 -0) mode 644 → 700\n");
  assert.equal(await viewOf({}, "new f\nmode 755"), "• Added f (+0 -0) mode 755\n");
});

Deno.test("a refusal shows real indentation, and keeps the escapes that a file has", async () => {
  const tail = "x".repeat(70);
  for (const end of ["", tail]) {
    const lines = [`  a\\x20b${end}`, `  \\x20c${end}`, `\\textbf{d}${end}`];
    const view = await viewOf({ f: lines.join("\n") }, 'in f\ntype 2:0000 ""');
    for (const [i, line] of lines.entries()) {
      assert.ok(view.includes(`${row(i + 1, line)} ${line.slice(0, 64)}\n`), view);
    }
  }
  const broken = await viewOf({ "a.py": "if a:\n    b\n" }, 'in a.py\ntype "b" "b = ("');
  assert.match(broken, /> 2 \| {5}b = \(\n/);
});
