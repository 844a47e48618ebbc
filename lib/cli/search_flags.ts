import type { Flag } from "./commands.ts";

const grepFlag = (type: Flag["type"], short?: string): Flag => ({
  type,
  ...short && { short },
  commands: ["grep"],
});

export const SEARCH_FLAGS = {
  "symbol": { type: "string", commands: ["read"] },
  "regexp": grepFlag("string", "e"),
  "fixed-strings": grepFlag("boolean", "F"),
  "ignore-case": grepFlag("boolean", "i"),
  "word-regexp": grepFlag("boolean", "w"),
  "multiline": grepFlag("boolean", "U"),
  "invert-match": grepFlag("boolean", "v"),
  "max-count": grepFlag("string", "m"),
  "after-context": grepFlag("string", "A"),
  "before-context": grepFlag("string", "B"),
  "context": grepFlag("string", "C"),
  "files-with-matches": grepFlag("boolean", "l"),
  "count": grepFlag("boolean", "c"),
  "files": grepFlag("boolean"),
  "glob": grepFlag("string", "g"),
  "include": grepFlag("string"),
  "exclude": grepFlag("string"),
  "exclude-dir": grepFlag("string"),
  "type": grepFlag("string", "t"),
  "type-not": grepFlag("string", "T"),
  "no-ignore": grepFlag("boolean"),
  // Typed from habit, for what grep does anyway.
  "line-number": grepFlag("boolean", "n"),
  "recursive": grepFlag("boolean", "r"),
  "dereference-recursive": grepFlag("boolean", "R"),
  "with-filename": grepFlag("boolean", "H"),
  "extended-regexp": grepFlag("boolean", "E"),
  "hidden": grepFlag("boolean"),
  "no-heading": grepFlag("boolean"),
} satisfies Record<string, Flag>;
