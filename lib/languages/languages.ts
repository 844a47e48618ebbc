// All that differs between languages, in one table. See gate.ts for how a file is judged.
import { lazily } from "../text/lazy.ts";
import { PARSER_ASSETS } from "./assets.ts";
import { scriptsOf } from "./component.ts";
import type { Screen } from "./trees/loopholes.ts";
import type { FindFaults, SyntaxFault } from "./syntax_fault.ts";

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
  /** Whether edits are judged. A checked file has a parser that knows the whole language. */
  guard?: "checked" | "watched";
  /** An exact parser, which judges in place of the grammar. */
  parser?: Loader<FindFaults>;
  /** A parser that has the last word, and the screen that decides whether it must be asked. */
  secondOpinion?: { screen: Loader<Screen>; parser: Loader<FindFaults> };
  /** Finds an error of order that the parsers pass. */
  preamble?: Loader<(text: string) => SyntaxFault | undefined>;
  formatter?: Loader<Formatter>;
  /** Cuts out the code that is in another language, which is all that is parsed. */
  scripts?: typeof scriptsOf;
  /** What starts a comment, if that is not `//` or `/*`. */
  comments?: readonly string[];
  /** What starts a decorator or an attribute. */
  decorators?: readonly string[];
  /** The types of node that are names, besides the identifiers. `a b` is a `b` within an `a`. */
  identifiers?: readonly string[];
  /** The empty lines between top-level declarations, if that is not one. */
  topLevelGap?: number;
}

const babel = lazily(() => import("./parsers/babel.ts"));
const gofmt = lazily(() => import("./go/gofmt.ts"));
const json = lazily(() => import("./parsers/json.ts"));
const ruff = lazily(() => import("./parsers/ruff.ts"));
const toml = lazily(() => import("./parsers/toml.ts"));
const yaml = lazily(() => import("./parsers/yaml.ts"));
const pythonFuture = lazily(() => import("./python/future.ts"));
const pythonScreen = lazily(() => import("./python/screen.ts"));
const scriptScreen = lazily(() => import("./trees/javascript_screen.ts"));

const stock = (name: string) => `tree-sitter-wasms/out/tree-sitter-${name}.wasm`;
/** For the languages in which this build flags much less valid code. */
const vscode = (name: string) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;

const C_ATTRIBUTES = ["[[", "__attribute__"];

export const LANGUAGES = {
  javascript: {
    extensions: [".js", ".mjs", ".cjs", ".jsx"],
    fences: ["js", "javascript", "jsx"],
    grammar: stock("javascript"),
    decorators: ["@"],
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).javaScriptFaults },
  },
  typescript: {
    extensions: [".ts", ".mts", ".cts"],
    fences: ["ts", "typescript"],
    grammar: stock("typescript"),
    decorators: ["@"],
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).typeScriptFaults },
  },
  tsx: {
    extensions: [".tsx"],
    fences: ["tsx"],
    grammar: stock("tsx"),
    decorators: ["@"],
    guard: "checked",
    secondOpinion: { screen: scriptScreen, parser: async () => (await babel()).tsxFaults },
  },
  python: {
    extensions: [".py", ".pyi"],
    fences: ["py", "python"],
    grammar: stock("python"),
    comments: ["#"],
    decorators: ["@"],
    topLevelGap: 2,
    guard: "checked",
    secondOpinion: { screen: pythonScreen, parser: async () => (await ruff()).pythonFaults },
    preamble: async () => (await pythonFuture()).codeAboveFuture,
  },
  go: {
    extensions: [".go"],
    fences: ["go"],
    grammar: stock("go"),
    identifiers: ["label_name"],
    guard: "checked",
    parser: async () => (await gofmt()).goFaults,
    formatter: async () => (await gofmt()).formatGo,
  },
  java: {
    extensions: [".java"],
    fences: ["java"],
    grammar: stock("java"),
    decorators: ["@"],
    guard: "watched",
  },
  scala: {
    extensions: [".scala", ".sc", ".sbt"],
    fences: ["scala"],
    grammar: stock("scala"),
    decorators: ["@"],
  },
  rust: {
    extensions: [".rs"],
    grammar: vscode("rust"),
    decorators: ["#["],
    identifiers: ["metavariable"],
    guard: "watched",
  },
  c: { extensions: [".c"], grammar: stock("c"), decorators: C_ATTRIBUTES, guard: "watched" },
  cpp: {
    // A ".h" can be C or C++, and this grammar reads both.
    extensions: [".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".h"],
    grammar: stock("cpp"),
    decorators: C_ATTRIBUTES,
    guard: "watched",
  },
  csharp: {
    extensions: [".cs"],
    grammar: vscode("c-sharp"),
    decorators: ["["],
    identifiers: ["implicit_parameter"],
    guard: "watched",
  },
  ruby: {
    extensions: [".rb", ".rake", ".gemspec"],
    grammar: stock("ruby"),
    comments: ["#", "=begin"],
    // A symbol names a method or a keyword argument, as in `private :dock` and `dock(boat: 1)`.
    identifiers: [
      ...["constant", "instance_variable", "class_variable", "global_variable"],
      ...["simple_symbol", "hash_key_symbol", "bare_symbol string_content"],
    ],
    guard: "watched",
  },
  php: {
    extensions: [".php"],
    grammar: vscode("php"),
    comments: ["//", "/*", "#"],
    decorators: ["#["],
    identifiers: ["name", "variable_name"],
    guard: "watched",
  },
  shell: {
    extensions: [".sh", ".bash"],
    grammar: vscode("bash"),
    comments: ["#"],
    identifiers: ["variable_name", "command_name word", "function_definition word"],
    guard: "watched",
  },
  css: {
    extensions: [".css"],
    grammar: vscode("css"),
    identifiers: [
      "class_name",
      "id_name",
      "tag_name",
      "property_name",
      "plain_value",
      "keyframes_name",
    ],
  },
  component: {
    extensions: [".vue", ".svelte"],
    guard: "checked",
    scripts: scriptsOf,
    decorators: ["@"],
  },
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
    comments: ["#"],
    guard: "watched",
    parser: async () => (await yaml()).yamlFaults,
  },
  toml: {
    extensions: [".toml"],
    comments: ["#"],
    guard: "watched",
    parser: async () => (await toml()).tomlFaults,
  },
  /** Any other file that starts with `#!`. Only that line's place is judged. */
  executable: { extensions: [], guard: "watched", parser: () => Promise.resolve(() => []) },
} as const satisfies Record<string, Profile>;

export type LanguageName = keyof typeof LANGUAGES;

type NamesWith<Column> = {
  [Name in LanguageName]: typeof LANGUAGES[Name] extends Column ? Name : never;
}[LanguageName];

/** The languages that Tree-sitter can parse. */
export type Grammar = NamesWith<{ grammar: string }>;

export const LANGUAGE_NAMES = Object.keys(LANGUAGES) as LanguageName[];

export const GRAMMARS: readonly Grammar[] = LANGUAGE_NAMES.filter(hasGrammar);

/** Every file that the build must put beside the bundle. */
export const ASSETS = [...PARSER_ASSETS, ...GRAMMARS.map((name) => LANGUAGES[name].grammar)];

export function profileOf(name: LanguageName): Profile {
  return LANGUAGES[name];
}

export function hasGrammar(name: LanguageName): name is Grammar {
  return profileOf(name).grammar !== undefined;
}

/** The language of a file, by its extension. In code, letter case counts, as it does for compilers. */
export function languageNameOf(written: string): LanguageName | undefined {
  const path = written.replace(/\.(jsonc?|ya?ml|toml)$/i, (end) => end.toLowerCase());
  return LANGUAGE_NAMES.find((name) =>
    profileOf(name).extensions.some((end) => path.endsWith(end))
  );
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
