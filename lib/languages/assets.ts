// The files of the parsers that are loaded at run time. See wasm/load.ts.

export const TREE_SITTER = {
  script: "web-tree-sitter/tree-sitter.cjs",
  wasm: "web-tree-sitter/tree-sitter.wasm",
};

export const RUFF = {
  script: "@astral-sh/ruff-wasm-nodejs/ruff_wasm.js",
  wasm: "@astral-sh/ruff-wasm-nodejs/ruff_wasm_bg.wasm",
};

export const HERMES = "hermes-parser/dist/HermesParserWASM.js";

export const GOFMT = "gofmt.wasm";

export const PARSER_ASSETS = [GOFMT, HERMES, ...Object.values(TREE_SITTER), ...Object.values(RUFF)];
