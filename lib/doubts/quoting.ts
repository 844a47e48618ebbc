/**
 * What hides a bracket in each language: its comments, strings and patterns. A comment or a string
 * that is never closed runs to the end of its line or of the text, which keeps a scan linear.
 */

const raw = String.raw;

const between = (open: string, close: string) => raw`${open}[^]*?(?:${close}|$)`;
const oneLine = (quote: string) =>
  raw`${quote}[^${quote}\\\r\n]*(?:\\[^][^${quote}\\\r\n]*)*${quote}?`;
const manyLines = (quote: string) => raw`${quote}[^${quote}\\]*(?:\\[^][^${quote}\\]*)*${quote}?`;

const SLASHES = [raw`//.*`, between(raw`/\*`, raw`\*/`)];
const HASH = raw`(?<![$\\])#.*`;
const ESCAPE = raw`\\.`;
const TRIPLE = between('"""', '"""');
const DOUBLE = oneLine('"');
/** After a letter it is an apostrophe, as in the text of a JSX element. */
const SINGLE = raw`(?<!\w)${oneLine("'")}`;
/** One character only, which leaves out Rust's lifetimes and Haskell's primes. */
const CHARACTER = raw`'(?:[^'\\\r\n]|\\.[^'\r\n]{0,9})'`;
/** A slash starts a pattern only where no value has just ended. */
const PATTERN = raw`/(?<=(?:^|[\n(,=:[!&|?{;~]|=>|\b(?:return|when|if|unless|case)) {0,80}/)` +
  raw`(?:[^/\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.){0,200}\]){1,1000}/`;
/** In Ruby's `"#{h["k"]}"` the inner quotes do not end the string. */
const INTERPOLATING = raw`"(?:#\{[^}\r\n]{0,200}\}|\\[^]|[^"\\])*"?`;
const heredoc = (opener: string) =>
  raw`${opener}['"]?(?<word>[A-Za-z_]\w*)\b[^]*?(?:\n[ \t]*\k<word>\b|$)`;

const DIRECTIVES = [
  // Each branch of an `#if` can open the same block, so only the first one counts.
  raw`(?<branch>#[ \t]*(?:el(?:se|if)|if 0)\b)`,
  // A macro can hold half of a pair, and a message any text.
  raw`#[ \t]*(?:define|error|warning|region|pragma)\b(?:\\\r?\n|/\*[^]*?\*/|.)*`,
];
/** In the shell's `"$(a "b")"` and `"${a:-"b"}"` the inner quotes do not end the string. */
const SUBSTITUTING = raw`"(?:\$\((?:[^()"'\\]|\\[^]|"[^"]*"|'[^']*'|\([^()]*\)){0,999}\)|` +
  raw`\$\{[^{}\n]{0,200}\}|\\[^]|[^"\\])*"?`;
/** A word of the shell is a keyword only where a command can start. */
const keyword = (words: string) =>
  raw`\b(?=${words})(?<=(?:^|[\n;&|(){}!]|\b(?:then|else|do|if|while))[ \t]*)(?:${words})(?![^\s;&|)<>${"`"}])`;

const HIDDEN: Record<string, string[]> = {
  "js mjs cjs jsx ts mts cts tsx": [...SLASHES, DOUBLE, SINGLE, PATTERN, "(?<template>`)"],
  "c h cc cpp cxx hh hpp hxx m mm cu": [
    ...SLASHES,
    between(raw`R"(?<tag>\w{0,16})\(`, raw`\)\k<tag>"`),
    DOUBLE,
    CHARACTER,
    ...DIRECTIVES,
  ],
  "java kt kts scala sc sbt swift zig": [...SLASHES, TRIPLE, DOUBLE, CHARACTER],
  "cs": [...SLASHES, TRIPLE, raw`@\$?"[^"]*(?:""[^"]*)*"?`, DOUBLE, CHARACTER, ...DIRECTIVES],
  "go": [...SLASHES, between("`", "`"), DOUBLE, CHARACTER],
  "rs": [
    ...SLASHES,
    between(raw`\bb?r(?<hashes>#{0,16})"`, raw`"\k<hashes>`),
    manyLines('"'),
    CHARACTER,
  ],
  "dart groovy gradle proto sol": [...SLASHES, TRIPLE, between("'''", "'''"), DOUBLE, oneLine("'")],
  "json jsonc json5": [...SLASHES, DOUBLE, SINGLE],
  "css scss less": [raw`url\([^()"'\s]*\)`, ...SLASHES, ESCAPE, DOUBLE, SINGLE],
  "py pyi toml r jl ex exs": [
    HASH,
    raw`"""(?:\\[^]|[^\\])*?(?:"""|\\?$)`,
    raw`'''(?:\\[^]|[^\\])*?(?:'''|\\?$)`,
    DOUBLE,
    oneLine("'"),
  ],
  "rb rake": [
    raw`(?<![$\\])#(?!\{).*`,
    oneLine("`"),
    heredoc("<<[-~]?(?=.?[A-Z])"),
    ESCAPE,
    raw`\$['"]`,
    INTERPOLATING,
    SINGLE,
    PATTERN,
  ],
  "php": [
    ...SLASHES,
    raw`#(?!\[).*`,
    heredoc("<<< ?"),
    manyLines('"'),
    raw`(?<!\w)${manyLines("'")}`,
  ],
  // The patterns of a `case` close a parenthesis that they never opened, so none counts.
  "sh bash zsh": [
    raw`(?<!\S)#.*`,
    heredoc(raw`(?<!<)<<-? ?\\?`),
    ESCAPE,
    raw`\$${manyLines("'")}`,
    SUBSTITUTING,
    between("'", "'"),
    `(?<opener>${keyword("if|do|case")})`,
    `(?<closer>${keyword("fi|done|esac")})`,
    "[()]",
  ],
  "tf hcl": [...SLASHES, HASH, heredoc("<<-?"), DOUBLE],
  "lua": [between(raw`(?:--)?\[(?<level>=*)\[`, raw`\]\k<level>\]`), "--.*", DOUBLE, oneLine("'")],
  "sql": ["--.*", SLASHES[1], between("'", "'"), DOUBLE],
  "clj cljs el lisp scm": [";.*", ESCAPE, manyLines('"')],
};

/**
 * Matches each `bracket`, each backtick that opens a `template`, each later `branch` of an `#if`,
 * each `opener` and `closer` of a block of shell, and each stretch to pass over. Undefined for prose, and for an unknown language.
 */
export function tokensOf(path: string): RegExp | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "";
  const hidden = Object.entries(HIDDEN).find(([names]) => names.split(" ").includes(extension));
  return hidden && new RegExp([...hidden[1], raw`(?<bracket>[()[\]{}])`].join("|"), "g");
}
