import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Machine } from "./machine.ts";
import { compilePattern } from "./pattern.ts";
import { compileProgram } from "./program.ts";
import { openingOf } from "./shortcuts.ts";
import { parsePattern } from "./syntax.ts";

const found = (source, text, options = {}) =>
  Array.from(compilePattern(source, options).matches(text), ({ groups }) => groups[0]);

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", "A", ".", "[ab]", "[^a]", "\\w", "\\s", "😀"),
    fc.tuple(fc.constantFrom("(", "(?:"), tie("pattern")).map(([open, body]) => `${open}${body})`),
  ),
  part: fc.oneof(
    { maxDepth: 3 },
    { weight: 6, arbitrary: fc.tuple(tie("atom"), quantifier()).map((parts) => parts.join("")) },
    fc.constantFrom("^", "$", "\\b", "(a|b)\\1"),
    fc.tuple(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("pattern"))
      .map(([open, body]) => `${open}${body})`),
  ),
  pattern: fc.array(fc.array(tie("part"), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 2,
  }).map((choices) => choices.map((parts) => parts.join("")).join("|")),
}));

function quantifier() {
  return fc.constantFrom("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}");
}

Deno.test("a line matches exactly where RegExp finds a match", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b", "A", " "), maxLength: 6 });
  fc.assert(
    fc.property(pattern, line, fc.boolean(), (source, text, ignoreCase) => {
      const options = { ignoreCase, multiline: false };
      const expected = new RegExp(source, ignoreCase ? "iu" : "u").exec(text);
      const syntax = parsePattern(source, options);
      const machine = new Machine(compileProgram(syntax), openingOf(syntax.root));
      assert.equal(machine.matches(text).next().value?.[0], expected?.index);
      assert.equal(compilePattern(source, options).test(text), expected !== null);
    }),
    { seed: 1, numRuns: 600 },
  );
});

Deno.test("matches and groups are RegExp's, in a text too long for it to be trusted with", () => {
  const text = "let ab = f(a, 😀b) + ab_c(12, 'x');  ".repeat(200);
  const sources = [
    String.raw`(\w+)\((.*?)\)`,
    String.raw`(?:(a)|(b))+`,
    String.raw`\s*`,
    String.raw`(?<=(\w+)\()[^,]*`,
    String.raw`(['"]).*?\1`,
    String.raw`(\w+\s*)+=`,
    String.raw`[^ ]*b`,
  ];
  for (const source of sources) {
    assert.deepEqual(
      Array.from(compilePattern(source).matches(text), ({ start, groups }) => [start, ...groups]),
      Array.from(text.matchAll(new RegExp(source, "gu")), (match) => [match.index, ...match]),
    );
  }
});

Deno.test("lines end alike in LF and CRLF", () => {
  for (const end of ["\n", "\r\n"]) {
    const text = `a ${end}${end}b${end}`;
    assert.deepEqual(found("^.*$", text), ["a ", "", "b"]);
    assert.deepEqual(found(" \\n\\nb", text), [` ${end}${end}b`]);
    assert.deepEqual(found("[^a ]", text), [end, end, "b", end]);
    assert.deepEqual(found("\\A.|.\\n\\z", text), ["a", `b${end}`]);
  }
  assert.deepEqual(found("\\r\\n", "a\r\nb\n"), ["\r\n"]);
});

Deno.test("ripgrep's forms are understood, beside JavaScript's loose ones", () => {
  const cases = [
    ["(?i)ab", "AB", "AB"],
    ["a(?i)b", "AB aB", "aB"],
    ["(?i:a)b", "AB Ab", "Ab"],
    ["(?s)a.b", "a\nb", "a\nb"],
    ["\\pL+\\-", "1é-", "é-"],
    ["[\\p{Greek}\\x{41}]+", "aAβ", "Aβ"],
    ["[[:digit:]_]+", "a1_", "1_"],
    ["(?P<x>a)\\k<x>", "aa", "aa"],
    ['f{\\"]', 'f{"]', 'f{"]'],
    ["[\\w-.]+", " a-.", "a-."],
    ["[\\ud800-\\udfff]", "a😀", "😀"],
    ["a{1500}", "a".repeat(1501), "a".repeat(1500)],
  ];
  for (const [source, text, match] of cases) assert.deepEqual(found(source, text), [match], source);
});

Deno.test("a bad pattern is refused with its fault", () => {
  const faults = {
    "f(": /\( that is never closed/,
    "f)": /closes nothing/,
    "[a": /\[ that is never closed/,
    "*a": /nothing to repeat/,
    "[z-a]": /no character or range/,
    "\\p{Nope}": /unknown Unicode class/,
    "[:alpha:]": /write \[\[:alpha:\]\]/,
    "((a{999}){999}){999}": /written out/,
    ["(".repeat(9999)]: /nests/,
  };
  for (const [source, fault] of Object.entries(faults)) {
    assert.throws(() => compilePattern(source), fault);
  }
});

Deno.test("patterns that backtrack without end get an answer", () => {
  const text = `() b ${"a".repeat(50_000)}!`;
  for (
    const source of ["(\\w+\\s*)+\\(\\)", "(a|aa)+$", "a*a*a*a*a*b$", "(a*)*b$", "(?=a)(a+)+$"]
  ) {
    assert.deepEqual(found(source, text, { ignoreCase: true }), [], source);
  }
  assert.equal(found("a*c|a", text).length, 50_000);
  assert.throws(() => found("(a+)+\\1$", text), /takes too long/);
});
