import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** A folder may import from the layers below its own. */
const LAYERS = [
  ["cli"],
  ["mcp", "router"],
  ["engine"],
  ["session", "history", "output"],
  ["script", "patch"],
  ["search"],
  ["change", "languages"],
  ["doubts", "deadline"],
  ["answer"],
  ["fs"],
  ["text"],
];
const depthOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

const lib = import.meta.dirname!;
const sources = LAYERS.flat().filter((layer) => existsSync(join(lib, layer))).flatMap((layer) =>
  readdirSync(join(lib, layer), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts") && !name.endsWith("_test.ts"))
    .map((name) => ({
      layer,
      path: join(layer, name),
      text: Deno.readTextFileSync(join(lib, layer, name)),
    }))
);

const withoutDocs = (text) => text.replace(/\/\*\*[^]*?\*\//g, "");

Deno.test("imports run one way, and the dialects never meet", () => {
  const crossings = sources.flatMap(({ layer, path, text }) =>
    Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, specifier]) => ({
      path,
      layer,
      imported: join(dirname(path), specifier).split("/")[0],
    })).filter(({ imported }) => imported !== layer && imported !== "..")
  );
  assert.ok(crossings.length > 0);
  assert.deepEqual(crossings.filter((c) => depthOf(c.imported) <= depthOf(c.layer)), []);
});

Deno.test("the engines reach the disk only through the filesystem port", () => {
  const direct = sources.filter(({ layer, text }) =>
    !["cli", "router", "fs"].includes(layer) && /\bDeno\.\w/.test(withoutDocs(text))
  );
  assert.deepEqual(direct.map(({ path }) => path), []);
});

Deno.test("what a server can import again and again is imported once", () => {
  const eager = sources.filter(({ layer, text }) =>
    layer !== "cli" && /(?<!lazily\(\(\) => )import\("/.test(text)
  );
  assert.deepEqual(eager.map(({ path }) => path), []);
});
