import { extname } from "node:path";

export const GRAMMARS = [
  "javascript",
  "typescript",
  "tsx",
  "python",
  "go",
  "java",
  "scala",
] as const;

export type Grammar = typeof GRAMMARS[number];

/** The languages whose syntax is checked. */
export type Language = Exclude<Grammar, "java" | "scala">;

const EXTENSIONS: Record<Grammar, string[]> = {
  javascript: [".js", ".mjs", ".cjs", ".jsx"],
  typescript: [".ts", ".mts", ".cts"],
  tsx: [".tsx"],
  python: [".py", ".pyi"],
  go: [".go"],
  java: [".java"],
  scala: [".scala", ".sc", ".sbt"],
};

const FENCE_NAMES: Record<Grammar, string[]> = {
  javascript: ["js", "javascript", "jsx"],
  typescript: ["ts", "typescript"],
  tsx: ["tsx"],
  python: ["py", "python"],
  go: ["go"],
  java: ["java"],
  scala: ["scala"],
};

/** The language in which a file is checked. Letter case counts, as it does for the compilers. */
export function languageOf(path: string): Language | undefined {
  const grammar = GRAMMARS.find((grammar) => EXTENSIONS[grammar].some((e) => path.endsWith(e)));
  return grammar === "java" || grammar === "scala" ? undefined : grammar;
}

export function grammarOfPath(path: string): Grammar | undefined {
  return GRAMMARS.find((grammar) => EXTENSIONS[grammar].includes(extname(path).toLowerCase()));
}

export function grammarOfFence(name: string): Grammar | undefined {
  return GRAMMARS.find((grammar) => FENCE_NAMES[grammar].includes(name.toLowerCase()));
}
