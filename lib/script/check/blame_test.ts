import assert from "node:assert/strict";
import { runScript } from "../../testing/dialects.ts";
import { row } from "../../testing/inputs.ts";
import { inTree, readTree } from "../../testing/tree.ts";
import { joinLines } from "../../text/escape.ts";

const functions = (count) =>
  Array.from({ length: count }, (_, i) => ["", `func F${i}() int {`, `\treturn ${i}`, "}"]).flat();

for (const good of [30, 60]) {
  Deno.test(`two mistakes in a block beside ${good} good edits are all that is blamed`, async () => {
    const tree = { "p.go": joinLines(["package p", ...functions(good + 1)]) };
    const edits = Array.from({ length: good + 1 }, (_, i) => {
      const value = i === 15
        ? "<<PATCH\n\ta := 1 +* / 2\n\tb := a\n\tc := b\n\td := ]c\n\treturn d\nPATCH"
        : `"\\treturn -${i}"`;
      return `type ${row(4 * i + 4, `\treturn ${i}`)} ${value}`;
    });
    await inTree(tree, async (root) => {
      const result = await runScript(joinLines(["in p.go", ...edits]), "apply", { root });
      assert.deepEqual(result.rejections.map((r) => [r.command, r.valueLine]), [[17, 1], [17, 4]]);
      assert.deepEqual(result.diagnostic.match(/^\S.*/gm), [
        'type: command 17, path "p.go", reason language-syntax: 2 distinct syntax failures',
      ]);
      assert.deepEqual(readTree(root), tree);
    });
  });
}

Deno.test("a stray bracket does not hide the errors below it", async () => {
  await inTree({ "p.go": joinLines(["package p", ...functions(3)]) }, async (root) => {
    for (const stray of [")", "]", "(", "["]) {
      const edits = [0, 1, 2].map((i) => `type "return ${i}" "return ${i} ${stray})]"`);
      const { rejections } = await runScript(joinLines(["in p.go", ...edits]), "apply", { root });
      assert.deepEqual(rejections.map((r) => [r.command, r.generatedLine]), [[2, 4], [3, 8], [
        4,
        12,
      ]]);
    }
  });
});

Deno.test("an open bracket in Python does not hide the errors of later edits", async () => {
  const text = [1, 2, 3].map((i) => `def f${i}():\n    x = g(${i})\n    h(x)\n\n`).join("");
  await inTree({ "p.py": text }, async (root) => {
    const script = 'in p.py\ntype "g(1)" "g(1))"\ntype "g(2)" "g(2"\ntype "g(3)" "g(3))"\n';
    const { rejections } = await runScript(script, "apply", { root });
    assert.deepEqual(rejections.map((r) => r.generatedLine), [2, 6, 10]);
  });
});

Deno.test("a parser that runs out of stack is named, and the next call works", async () => {
  await inTree({}, async (root) => {
    const create = (body) =>
      runScript(`new p.go\ntype "package p\\nvar x = ${body}\\n"\n`, "apply", { root });
    const { diagnostic } = await create(`${"(".repeat(90_000)}1${")".repeat(90_000)}`);
    assert.match(diagnostic, /path "p.go".*ran out of stack.*--no-check-syntax/);
    await create("1+2");
    assert.deepEqual(readTree(root), { "p.go": "package p\n\nvar x = 1 + 2\n" });
  });
});

const LARGE_FILES = {
  "p.go": ["package p\n", (n) => `\nfunc F${n}() {\n\tuse(${n})\n}\n`],
  "p.py": ["class P:\n", (n) => `\n    def f${n}(self):\n        use(${n})\n        pass\n`],
  "p.ts": ["\n", (n) => `\nfunction f${n}() {\n  use(${n})\n}\n`],
  "class.ts": ["class P {\n", (n) => `\n  f${n}() {\n    use(${n})\n  }\n`, "}\n"],
};

for (const [name, [head, paragraph, tail = ""]] of Object.entries(LARGE_FILES)) {
  Deno.test(`in a large ${name}, each of 16 broken commands among 32 is blamed at its line`, async () => {
    const text = head + Array.from({ length: 640 }, (_, n) => paragraph(n)).join("") + tail;
    const slips = ["use(1 1)", "use(-1)", "use(1", "use(-1)"];
    const edits = Array.from({ length: 32 }, (_, i) => `type "use(${20 * i})" "${slips[i % 4]}"`);
    await inTree({ [name]: text }, async (root) => {
      const { rejections } = await runScript(joinLines([`in ${name}`, ...edits]), "apply", {
        root,
      });
      assert.deepEqual(
        rejections.map((r) => [r.command, r.generatedLine]),
        Array.from({ length: 16 }, (_, i) => [2 * i + 2, 160 * i + 4]),
      );
    });
  });
}

Deno.test("an error that shows in a good edit is blamed on the edit that caused it", async () => {
  await inTree({ "p.js": "a(1);\nb(2);\nc(3);\n" }, async (root) => {
    const script = 'in p.js\ntype "a(1)" "a(`1)"\ntype "c(3)" "c(`x y`)"\n';
    const { rejections } = await runScript(script, "apply", { root });
    assert.deepEqual(rejections.map((r) => r.command), [2]);
  });
});

Deno.test("a file with no verdict is refused, or gets a note if broken files are accepted", async () => {
  await inTree({}, async (root) => {
    const script = `new deep.json\ntype "${"[".repeat(500_000)}"\n`;
    const refused = await runScript(script, "apply", { root });
    assert.match(refused.diagnostic, /language-syntax.*ran out of stack.*--no-check-syntax/);
    const written = await runScript(script, "apply", { root, accept: ["syntax-broken"] });
    assert.deepEqual(written.notes.map(({ kind }) => kind), ["syntax-unchecked"]);
    assert.deepEqual(Object.keys(readTree(root)), ["deep.json"]);
  });
});
