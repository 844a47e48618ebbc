import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ASSETS } from "../../lib/languages/languages.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { locateAsset } from "../../wasm/load.ts";
import { licensesOfInputs, writeLicenses } from "./licenses.ts";

Deno.test("every asset has a licence", () =>
  inTree({}, (root) => {
    const licenses = licensesOfInputs(ASSETS.map((asset) => fileURLToPath(locateAsset(asset))));
    assert.deepEqual(writeLicenses(licenses, root), []);
    assert.match(Deno.readTextFileSync(join(root, "go/LICENSE")), /The Go Authors/);
  }));

Deno.test("a package or a grammar with no licence is reported", () =>
  inTree({
    "fair/package.json": '{"name":"fair","version":"1.0.0"}',
    "fair/Licence.md": "Yours.",
    "fair/esm/package.json": '{"type":"module"}',
    "bare/package.json": '{"name":"bare","version":"2.0.0"}',
  }, (root) => {
    const inputs = ["fair/esm/a.js", "fair/tree-sitter-cobol.wasm", "bare/a.js"];
    const licenses = licensesOfInputs(inputs.map((input) => join(root, input)));
    const missing = writeLicenses(licenses, join(root, "out"));
    assert.deepEqual(missing, ["tree-sitter-cobol", "bare@2.0.0"]);
    assert.equal(Deno.readTextFileSync(join(root, "out/fair@1.0.0/Licence.md")), "Yours.");
  }));
