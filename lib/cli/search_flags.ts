import type { Flag } from "./flags.ts";

const grepFlag = (short: string, type: Flag["type"]): Flag => ({ type, short, commands: ["grep"] });

export const SEARCH_FLAGS = {
  "regexp": grepFlag("e", "string"),
  "glob": grepFlag("g", "string"),
  "after-context": grepFlag("A", "string"),
  "before-context": grepFlag("B", "string"),
  "context": grepFlag("C", "string"),
  "fixed-strings": grepFlag("F", "boolean"),
  "ignore-case": grepFlag("i", "boolean"),
  "word-regexp": grepFlag("w", "boolean"),
  // Typed from habit, for what grep does anyway.
  "line-number": grepFlag("n", "boolean"),
  "recursive": grepFlag("r", "boolean"),
  "extended-regexp": grepFlag("E", "boolean"),
} satisfies Record<string, Flag>;
