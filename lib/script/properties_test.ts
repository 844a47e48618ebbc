import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runPatch, runScript } from "../testing/dialects.ts";
import { row } from "../testing/inputs.ts";
import { inTree, readTree } from "../testing/tree.ts";
import { splitLines } from "../text/document.ts";
import { joinLines } from "../text/escape.ts";

const SETTINGS = { seed: 2, numRuns: 300 };

// Few distinct lines, so that repeats and blank lines are the rule.
const text = fc.constantFrom("", "", "a", "a", "b", "}", "  a", "a ", "é😀", "@@", "-x", "\tc");
const lineWith = (ending) =>
  fc.record({
    text,
    ending,
    edit: fc.constantFrom("keep", "keep", "keep", "keep", "type", "add", "before", "delete"),
    value: fc.array(text, { minLength: 1, maxLength: 3 }).map(joinLines),
    order: fc.nat(),
  });
const filesWith = (ending) =>
  fc.array(lineWith(ending), { minLength: 1, maxLength: 40, size: "max" });
const plainFiles = filesWith(fc.constant("\n"));
// One line that ends in LF keeps the file from being all CRLF, where values are converted.
const mixedFiles = filesWith(fc.constantFrom("\n", "\r\n"))
  .map((lines) => lines.with(0, { ...lines[0], ending: "\n" }));

const contentOf = (lines) => lines.map(({ text, ending }) => text + ending).join("");

/** The commands in any order, since all of them speak of the baseline. */
function scriptFor(lines) {
  const commands = lines.map(({ text, edit, value, order }, i) => ({
    order,
    text: edit === "keep" ? "" : [
      edit === "delete" ? "type" : edit,
      row(i + 1, text),
      JSON.stringify(edit === "delete" ? "" : value),
    ].join(" "),
  }));
  return joinLines(["in f", ...commands.sort((a, b) => a.order - b.order).map((c) => c.text)]);
}

function spliced(lines) {
  return lines.map(({ text, ending, edit, value }) =>
    ({ keep: text + ending, type: value, delete: "" })[edit] ?? value + text + ending
  ).join("");
}

/** Random lines repeat their neighbours, and random counts leave further matches. */
const AS_WRITTEN = { accept: ["line-repeated", "further-matches"] };

const check = (...args) => fc.assert(fc.asyncProperty(...args), SETTINGS);

Deno.test("a script gives what plain splicing gives, and changes no other byte", () =>
  check(
    mixedFiles,
    fc.constantFrom("", "\uFEFF"),
    (lines, mark) =>
      inTree({ f: mark + contentOf(lines), other: "x" }, async (root) => {
        await runScript(scriptFor(lines), "apply", { root, ...AS_WRITTEN });
        assert.deepEqual(readTree(root), { f: mark + spliced(lines), other: "x" });
      }),
  ));

Deno.test("a counted literal is replaced as String.replace would", () =>
  check(
    plainFiles,
    fc.constantFrom("a", "a\na", "\n\n", "😀"),
    text,
    fc.nat(),
    (lines, literal, value, n) => {
      const content = contentOf(lines) + literal;
      const count = 1 + n % (content.split(literal).length - 1);
      return inTree({ f: content }, async (root) => {
        const command = `type ${JSON.stringify(literal)} ${count} ${JSON.stringify(value)}`;
        await runScript(`in f\n${command}\n`, "apply", { root, ...AS_WRITTEN });
        let left = count;
        assert.equal(
          readTree(root).f,
          content.replaceAll(literal, (old) => left-- > 0 ? value : old),
        );
      });
    },
  ));

Deno.test("applying equals translating and then applying the patch", () =>
  check(plainFiles, (lines) =>
    inTree({ f: contentOf(lines) }, async (root) => {
      const { patch } = await runScript(scriptFor(lines), "translate", { root, ...AS_WRITTEN });
      assert.equal(readTree(root).f, contentOf(lines));
      if (patch) await runPatch(patch, { root });
      assert.equal(readTree(root).f, spliced(lines));
    })));

Deno.test("every reported row resolves in the next script", () =>
  check(mixedFiles, (lines) =>
    inTree({ f: contentOf(lines) }, async (root) => {
      const { report } = await runScript(scriptFor(lines), "apply", { root, ...AS_WRITTEN });
      fc.pre(splitLines(spliced(lines)).length > 0);
      const probes = report.match(/^\d+:\w{4}/gm)!.map((row) => `add ${row} "!"`);
      const next = await runScript(joinLines(["in f", ...probes]), "apply", { root, strict: true });
      assert.equal(next.diagnostic, "");
    })));

Deno.test("a rejection changes nothing", () =>
  check(
    mixedFiles,
    fc.constantFrom(
      'type 99:0000 "x"',
      'type "absent" ""',
      "in missing",
      "mv g",
      "?",
      'new n.py\ntype "("',
    ),
    (lines, mistake) => {
      const tree = { f: contentOf(lines), g: "x" };
      return inTree(tree, async (root) => {
        const script = `new d/e\nin g\nrm\n${scriptFor(lines)}${mistake}\n`;
        assert.equal((await runScript(script, "apply", { root })).outcome.status, "rejected");
        assert.deepEqual(readTree(root), tree);
      });
    },
  ));
