import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT } from "../../../scripts/run.ts";
import { Document } from "../../text/document.ts";
import { GRAMMARS, languageNameOf } from "../languages.ts";
import { outlineOf } from "./outline.ts";

// After each sample in the file come its entries: the lines FIRST:LAST, the heading's, and the name.
const samples = Deno.readTextFileSync(join(PROJECT, "testdata/outlines.samples"))
  .split(/^=== /m).slice(1).map((sample) => /^(.*)\n([^]*)^-- entries --\n([^]*)/m.exec(sample));

async function entriesOf(path, text) {
  const { entries, unreadLine } = await outlineOf(path, Document.from(text));
  assert.equal(unreadLine, undefined);
  return entries.map(({ first, last, heading, depth, name }) =>
    `${"  ".repeat(depth)}${first + 1}:${last + 1} ${heading + 1} ${name}`
  );
}

for (const [, path, text, expected] of samples) {
  Deno.test(`the outline of ${path}, however it is saved`, async () => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      assert.deepEqual(await entriesOf(path, saved), expected.trimEnd().split("\n"));
    }
  });
}

Deno.test("every grammar has a sample", () => {
  const sampled = samples.map(([, path]) => languageNameOf(path));
  assert.deepEqual(GRAMMARS.filter((grammar) => !sampled.includes(grammar)), []);
});

Deno.test("a broken file has an outline, and says where it is broken", async () => {
  const text = "function a() {}\nlet = = 1;\nfunction b() {}\n";
  const { entries, unreadLine } = await outlineOf("a.js", Document.from(text));
  assert.deepEqual([entries.map(({ name }) => name), unreadLine], [["a", "b"], 1]);
});

Deno.test("only the entries at an error, or cut short by a macro, are unsure", async () => {
  const cases = [
    ["a.js", "function a() {}\nlet = = 1;\n\nfunction b() {}\n\nfunction c() { ( }\n", "a c"],
    ["a.c", "void a() {\n  BEGIN;\n    x();\n  }\n  y();\n\n  z();\n}\n\nvoid b() {}\n", "a"],
  ];
  for (const [path, text, expected] of cases) {
    const { entries } = await outlineOf(path, Document.from(text));
    assert.equal(entries.flatMap(({ name, isUnsure }) => isUnsure ? name : []).join(" "), expected);
  }
});

Deno.test("a doc block belongs across an empty line where its tags or its file say so", async () => {
  const tagged = "/** @param a */\n\nfunction f(a) {}\n";
  const cases = [
    [tagged, 0],
    [`x();\n/** Docks. */\n\nfunction f() {}\n${tagged.replace("f(", "g(")}`, 1],
    [`/** Boats. */\n\nfunction f() {}\n${tagged.replace("f(", "g(")}`, 2],
    ["x();\n/** Helpers. */\n\nfunction f() {}\n", 3],
    ["/** @callback Done\n@param a */\n\nfunction f() {}\n", 3],
    ["/** @param a */\n\n/** Docks. */\nfunction f() {}\n", 2],
    ["/** @param a */\n\n\nfunction f() {}\n", 3],
  ];
  for (const [text, first] of cases) {
    assert.equal((await outlineOf("a.js", Document.from(text))).entries[0].first, first, text);
  }
});

Deno.test("a macro that stands alone is no part of the next declaration", async () => {
  const text = "BEGIN_DECLS\n\n/* Docks. */\nint dock(void);\n";
  const { entries } = await outlineOf("a.h", Document.from(text));
  assert.deepEqual(entries.map(({ first, heading }) => [first, heading]), [[2, 3]]);
});
