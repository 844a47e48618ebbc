import { GRAMMARS, LANGUAGES } from "./languages.ts";

export const TREE_SITTER = {
  script: "web-tree-sitter/tree-sitter.cjs",
  wasm: "web-tree-sitter/tree-sitter.wasm",
};

export const RUFF = {
  script: "@astral-sh/ruff-wasm-nodejs/ruff_wasm.js",
  wasm: "@astral-sh/ruff-wasm-nodejs/ruff_wasm_bg.wasm",
};

export const HERMES = "hermes-parser/dist/HermesParserWASM.js";

/** Every file that the build must put beside the bundle. See wasm/load.ts. */
export const ASSETS: readonly string[] = [
  "gofmt.wasm",
  ...Object.values(TREE_SITTER),
  ...Object.values(RUFF),
  HERMES,
  ...GRAMMARS.map((name) => LANGUAGES[name].grammar),
];
