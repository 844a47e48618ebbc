// Copies the Tree-sitter runtime and the grammars that we use into wasm/tree-sitter/.
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { GRAMMARS } from "../lib/languages/languages.ts";
import { PROJECT } from "./run.ts";
// Importing from a package is what makes Deno fetch it.
import "web-tree-sitter";
import "tree-sitter-wasms/package.json" with { type: "json" };

const folderOf = (specifier: string) => dirname(fileURLToPath(import.meta.resolve(specifier)));
const runtime = folderOf("web-tree-sitter");
const grammars = join(folderOf("tree-sitter-wasms/package.json"), "out");
const destination = join(PROJECT, "wasm/tree-sitter");

const copies = [
  // Under another extension, so that no tool takes the runtime for one of our modules.
  [join(runtime, "tree-sitter.cjs"), "runtime.txt"],
  [join(runtime, "tree-sitter.wasm"), "runtime.wasm"],
  ...GRAMMARS.map((name) => [join(grammars, `tree-sitter-${name}.wasm`), `${name}.wasm`]),
];

Deno.mkdirSync(destination, { recursive: true });
const present = new Set(Array.from(Deno.readDirSync(destination), (entry) => entry.name));
for (const [source, name] of copies) {
  const target = join(destination, name);
  if (present.has(name) && Deno.statSync(target).size === Deno.statSync(source).size) continue;
  // By rename, since another run can be reading the folder.
  const partial = join(destination, `${basename(source)}.${Deno.pid}`);
  Deno.copyFileSync(source, partial);
  Deno.renameSync(partial, target);
}
