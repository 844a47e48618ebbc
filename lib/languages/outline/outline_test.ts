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

Deno.test("a macro that stands alone is no part of the next declaration", async () => {
  const text = "BEGIN_DECLS\n\n/* Docks. */\nint dock(void);\n";
  const { entries } = await outlineOf("a.h", Document.from(text));
  assert.deepEqual(entries.map(({ first, heading }) => [first, heading]), [[2, 3]]);
});
