import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const ENGINE = ["syntax", "fs", "text"];
const MAY_IMPORT: Record<string, string[]> = {
  cli: ["host", "view", "script", "patch", ...ENGINE],
  host: ["script", "patch", ...ENGINE],
  view: ["script", "patch", ...ENGINE],
  script: ENGINE,
  patch: ENGINE,
  syntax: ["text"],
  fs: ["text"],
  text: [],
};

const lib = import.meta.dirname!;
const sources = Object.keys(MAY_IMPORT).flatMap((layer) =>
  readdirSync(join(lib, layer), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts") && !name.endsWith("_test.ts"))
    .map((name) => ({
      layer,
      path: join(layer, name),
      text: Deno.readTextFileSync(join(lib, layer, name)),
    }))
);

Deno.test("imports run one way, and the dialects never meet", () => {
  const crossings = sources.flatMap(({ layer, path, text }) =>
    Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, specifier]) => ({
      path,
      layer,
      imported: join(dirname(path), specifier).split("/")[0],
    })).filter(({ imported }) => imported !== layer && imported !== "..")
  );
  assert.ok(crossings.length > 0);
  assert.deepEqual(crossings.filter((c) => !MAY_IMPORT[c.layer].includes(c.imported)), []);
});

Deno.test("the engines reach the disk only through the filesystem port", () => {
  const direct = sources.filter(({ layer, text }) => layer !== "cli" && /\bDeno\.\w/.test(text));
  assert.deepEqual(direct.map(({ path }) => path), ["fs/disk.ts"]);
});

Deno.test("what a server can import again and again is imported once", () => {
  const eager = sources.filter(({ layer, text }) =>
    layer !== "cli" && /(?<!lazily\(\(\) => )import\("/.test(text)
  );
  assert.deepEqual(eager.map(({ path }) => path), []);
});
