import assert from "node:assert/strict";
import { Document } from "../../text/document.ts";
import { APPEND, formatKey, readKey } from "./key.ts";
import { editKeys, hasKey, keyOutline } from "./keys.ts";

Deno.test("a key is read as it is written", () => {
  const key = [1, "@a/b-$_é", "c d.e", 0, APPEND, ""];
  assert.equal(formatKey(key), '[1].@a/b-$_é."c d.e"[0][+].""');
  assert.deepEqual(readKey(`${formatKey(key)}  [1, 2] `), { key, rest: "[1, 2]" });
});

Deno.test("a key that cannot be read says what to write", () => {
  assert.match(readKey("").problem, /a key is missing/);
  assert.match(readKey("a. 1").problem, /a name is missing after "a."/);
  assert.match(readKey("a.b:c 1").problem, /at :c: .*JSON string/);
  assert.match(readKey("a[-1] 1").problem, /at \[-1\]: an item is \[N\]/);
  assert.match(readKey('a."b 1').problem, /JSON string/);
});

Deno.test("only the three formats have keys", async () => {
  const { refusal } = await editKeys("a.ini", "a=1", [{ key: ["a"], json: "2" }]);
  assert.match(refusal.message, /only JSON, YAML and TOML/);
  assert.equal(await hasKey("a.ini", "a=1", ["a"]), false);
});

Deno.test("a file has a key wherever passing it over would be wrong", async () => {
  const has = (text, key) => hasKey("a.yml", text, readKey(key).key);
  const text = "a: &x {b: [1]}\nc: *x\nd: {<<: *x}\n---\ne: 1\n";
  for (const key of ["a.b[0]", "a.b[+]", "c.b", "d.b", "e", "[1].e"]) {
    assert.ok(await has(text, key), key);
  }
  for (const key of ["b", "a.b[1]", "a.z[+]", "[0].e", "[2].e"]) {
    assert.ok(!await has(text, key), key);
  }
  assert.ok(await has("a: [", "a"));
  assert.ok(!await has("a: [", "b"));
});

async function outline(path, text, depth?) {
  const { entries } = await keyOutline(path, new Document(text), depth);
  return entries.map(({ name, first, heading, last }) => `${name} ${first} ${heading} ${last}`);
}

Deno.test("an outline has each key with the comments above it", async () => {
  const json = '{\n/* a\n * b */\n// c\n"a b": [\n1], // d\n"e": 1}';
  assert.deepEqual(await outline("a.json", json), ['"a b" 1 4 5', '"a b"[0] 5 5 5', "e 6 6 6"]);
  const yaml = "# a\n\n# b\na:\n  b: |\n    # text\n  c: [1]\n\n---\nd:\n";
  assert.deepEqual(await outline("a.yml", yaml, 2), [
    "[0].a 2 3 6",
    "[0].a.b 4 4 5",
    "[0].a.c 6 6 6",
    "[1].d 9 9 9",
  ]);
  const toml = "#:schema x\na = 1\n# b\n[b]\nc = [\n]\n\n[d]\n";
  assert.deepEqual(await outline("a.toml", toml), ["a 1 1 1", "b 2 3 5", "b.c 4 4 5", "d 7 7 7"]);
});

Deno.test("an outline tells which entries have other data in their lines", async () => {
  async function sharing(path, text) {
    const { entries } = await keyOutline(path, new Document(text));
    return entries.filter(({ sharesLine }) => sharesLine).map(({ name }) => name).join(" ");
  }
  assert.equal(await sharing("a.json", '{"a": 1,\n"b": 2, // c\n"d": 3}'), "a d");
  assert.equal(await sharing("a.yml", "- a: 1\n  b: 2 # c\n"), "[0].a");
  assert.equal(
    await sharing("a.toml", "x.y = 1\nz = 1\nx.w = 1\n[a.b]\nk.l = 1\n[c]\n[a.d]\n"),
    "x a",
  );
});

Deno.test("a long file is edited on a thread", async () => {
  const text = `[${"1,".repeat(150_000)}2]`;
  const { splices } = await editKeys("a.json", text, [{ key: [APPEND], json: "3" }]);
  assert.deepEqual(splices, [[{ start: text.length - 1, end: text.length - 1, text: ",3" }]]);
});

Deno.test("the outline of a broken file has the line of its error", async () => {
  assert.deepEqual(await keyOutline("a.json", new Document("[\n1 2]")), {
    entries: [],
    unreadLine: 1,
  });
});
