// All that differs between languages, in one table. See gate.ts for how a file is judged.
import { lazily } from "../text/lazy.ts";
import type { Screen } from "./screen.ts";
import type { FindFaults } from "./syntax_fault.ts";

/** Nothing that a row names is loaded until a file needs it. */
type Loader<T> = () => Promise<T>;

/** Gives the formatted text, or undefined if it does not parse. */
export type Formatter = (text: string) => string | undefined;

/** What hpatch knows of one language. */
export interface Profile {
  extensions: readonly string[];
  /** Its names on a Markdown fence. Patch recovery knows just the languages that have some. */
  fences?: readonly string[];
  /** The asset that holds its Tree-sitter grammar. */
  grammar?: string;
  /** A new error refuses the edit of a checked file, and gives a note for a watched one. */
  guard?: "checked" | "watched";
  /** An exact parser, which judges in place of the grammar. */
  parser?: Loader<FindFaults>;
  /** A parser that has the last word, and the screen that decides whether it must be asked. */
  secondOpinion?: { screen: Loader<Screen>; parser: Loader<FindFaults> };
  formatter?: Loader<Formatter>;
}

const babel = lazily(() => import("./parsers/babel.ts"));
const gofmt = lazily(() => import("./gofmt.ts"));
const json = lazily(() => import("./parsers/json.ts"));
const ruff = lazily(() => import("./parsers/ruff.ts"));
const toml = lazily(() => import("./parsers/toml.ts"));
const yaml = lazily(() => import("./parsers/yaml.ts"));
const pythonScreen = lazily(() => import("./python_screen.ts"));
const scriptScreen = lazily(() => import("./javascript_screen.ts"));

const stock = (name: string) => `tree-sitter-wasms/out/tree-sitter-${name}.wasm`;
/** For the languages in which this build flags much less valid code. */
const vscode = (name: string) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;

export const LANGUAGES = {
  javascript: {
    extensions: [".js", ".mjs", ".cjs", ".jsx"],
    fences: ["js", "javascript", "jsx"],
    grammar: stock("javascript"),
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).javaScriptFaults },
  },
  typescript: {
    extensions: [".ts", ".mts", ".cts"],
    fences: ["ts", "typescript"],
    grammar: stock("typescript"),
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).typeScriptFaults },
  },
  tsx: {
    extensions: [".tsx"],
    fences: ["tsx"],
    grammar: stock("tsx"),
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).tsxFaults },
  },
  python: {
    extensions: [".py", ".pyi"],
    fences: ["py", "python"],
    grammar: stock("python"),
    guard: "checked",
    secondOpinion: { screen: pythonScreen, parser: async () => (await ruff()).pythonFaults },
  },
  go: {
    extensions: [".go"],
    fences: ["go"],
    grammar: stock("go"),
    guard: "checked",
    parser: async () => (await gofmt()).goFaults,
    formatter: async () => (await gofmt()).formatGo,
  },
  java: { extensions: [".java"], fences: ["java"], grammar: stock("java"), guard: "watched" },
  scala: { extensions: [".scala", ".sc", ".sbt"], fences: ["scala"], grammar: stock("scala") },
  rust: { extensions: [".rs"], grammar: vscode("rust"), guard: "watched" },
  c: { extensions: [".c"], grammar: stock("c"), guard: "watched" },
  cpp: {
    // A ".h" can be C or C++, and this grammar reads both.
    extensions: [".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".h"],
    grammar: stock("cpp"),
    guard: "watched",
  },
  csharp: { extensions: [".cs"], grammar: vscode("c-sharp"), guard: "watched" },
  ruby: { extensions: [".rb", ".rake", ".gemspec"], grammar: stock("ruby"), guard: "watched" },
  php: { extensions: [".php"], grammar: stock("php"), guard: "watched" },
  shell: { extensions: [".sh", ".bash"], grammar: vscode("bash"), guard: "watched" },
  json: {
    extensions: [".json", ".ipynb"],
    guard: "watched",
    parser: async () => (await json()).jsonFaults,
  },
  jsonc: {
    extensions: [".jsonc"],
    guard: "watched",
    parser: async () => (await json()).jsoncFaults,
  },
  yaml: {
    extensions: [".yaml", ".yml"],
    guard: "watched",
    parser: async () => (await yaml()).yamlFaults,
  },
  toml: { extensions: [".toml"], guard: "watched", parser: async () => (await toml()).tomlFaults },
} as const satisfies Record<string, Profile>;

export type LanguageName = keyof typeof LANGUAGES;

type NamesWith<Column> = {
  [Name in LanguageName]: typeof LANGUAGES[Name] extends Column ? Name : never;
}[LanguageName];

/** The languages that Tree-sitter can parse. */
export type Grammar = NamesWith<{ grammar: string }>;

/** The languages whose syntax is checked. */
export type Language = NamesWith<{ guard: "checked" }>;

const NAMES = Object.keys(LANGUAGES) as LanguageName[];

export const GRAMMARS: readonly Grammar[] = NAMES.filter(hasGrammar);

export function profileOf(name: LanguageName): Profile {
  return LANGUAGES[name];
}

export function hasGrammar(name: LanguageName): name is Grammar {
  return profileOf(name).grammar !== undefined;
}

/** The language of a file, by its extension. Letter case counts, as it does for the compilers. */
export function languageNameOf(path: string): LanguageName | undefined {
  return NAMES.find((name) => profileOf(name).extensions.some((end) => path.endsWith(end)));
}

/** The language in which a file is checked, if it is. */
export function languageOf(path: string): Language | undefined {
  const name = languageNameOf(path);
  return name && profileOf(name).guard === "checked" ? name as Language : undefined;
}

/** Whether a parser judges the edits of this file, as it does if the file is checked or watched. */
export function isVouchedFor(path: string): boolean {
  const name = languageNameOf(path);
  return name !== undefined && profileOf(name).guard !== undefined;
}

/** The grammar in which patch recovery reads a file, whatever the case of its extension. */
export function grammarOfPath(path: string): Grammar | undefined {
  const name = languageNameOf(path.toLowerCase());
  return name && hasGrammar(name) && profileOf(name).fences ? name : undefined;
}

export function grammarOfFence(fence: string): Grammar | undefined {
  return GRAMMARS.find((name) => profileOf(name).fences?.includes(fence.toLowerCase()));
}
