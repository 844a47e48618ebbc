import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runPatch, runScript } from "../testing/dialects.ts";
import { row } from "../testing/inputs.ts";
import { inTree, readTree } from "../testing/tree.ts";
import { joinLines } from "../text/escape.ts";

const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 3, numRuns: 150 });

const line = fc.constantFrom("", "a", "ab a", "}", "  a", "    b ", "é😀a", "$a");
const lines = fc.array(line, { minLength: 1, maxLength: 12 });
const ending = fc.constantFrom("\n", "\r\n");
/** Some lines, a stretch of them, and a place between two. */
const selection = lines.chain((all) =>
  fc.tuple(fc.nat(all.length - 1), fc.nat(all.length - 1), fc.nat(all.length))
    .map(([a, b, place]) => ({ all, first: Math.min(a, b), last: Math.max(a, b), place }))
);

const rowOf = (all, index) => index < all.length ? row(index + 1, all[index]) : "EOF";
const rangeOf = ({ all, first, last }) => `${rowOf(all, first)}..${rowOf(all, last)}`;
const contentOf = (all, ending) => all.map((text) => text + ending).join("");

const applied = (content, ...commands) =>
  inTree({ f: content }, async (root) => {
    const { diagnostic } = await runScript(joinLines(["in f", ...commands]), "apply", { root });
    return diagnostic ? /reason ([\w-]+)/.exec(diagnostic)![1] : readTree(root).f;
  });

Deno.test("cut and paste move lines as splicing an array does", () =>
  check(selection, ending, async (chosen, ending) => {
    const { all, first, last, place } = chosen;
    const moved = all.toSpliced(first, last - first + 1)
      .toSpliced(
        place > last ? place - (last - first + 1) : place,
        0,
        ...all.slice(first, last + 1),
      );
    assert.equal(
      await applied(contentOf(all, ending), `cut ${rangeOf(chosen)}`, `paste ${rowOf(all, place)}`),
      first < place && place <= last ? "edit-conflict" : contentOf(moved, ending),
    );
  }));

Deno.test("a wrap keeps the lines between its ends, one step in, and translates", () =>
  check(selection, fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), (chosen, order) => {
    const { all, first, last } = chosen;
    // These settle the file's step.
    const tail = Array(all.length).fill(["x:", "   y"]).flat();
    const commands = [
      `before ${rowOf(all, first)} "{"`,
      `indent ${rangeOf(chosen)} +1`,
      `after ${rowOf(all, last)} "}"`,
    ];
    const inside = all.slice(first, last + 1).map((text) => text && `   ${text}`);
    const wrapped = all.toSpliced(first, inside.length, "{", ...inside, "}");
    return inTree({ f: joinLines([...all, ...tail]) }, async (root) => {
      const script = joinLines(["in f", ...order.map((i) => commands[i])]);
      await runPatch((await runScript(script, "translate", { root })).patch, { root });
      assert.equal(readTree(root).f, joinLines([...wrapped, ...tail]));
    });
  }));

Deno.test("a pattern within a range does to each line what String.replace does", () =>
  check(
    selection,
    ending,
    fc.constantFrom("^", "$", "\\s+$", "^\\s*", "(a)|(b)", "[^a]+", "a*", "(?<=b) (.)"),
    fc.constantFrom("", "<$&>", "$$&"),
    async (chosen, ending, source, value) => {
      const { all, first, last } = chosen;
      const replace = (text) => text.replace(new RegExp(source, "gu"), value);
      const within = all.slice(first, last + 1);
      const edited = all.toSpliced(first, within.length, ...within.map(replace));
      assert.equal(
        await applied(contentOf(all, ending), `type ${rangeOf(chosen)} /${source}/ all "${value}"`),
        within.some((text) => new RegExp(source, "u").test(text))
          ? contentOf(edited, ending)
          : "occurrence-missing",
      );
    },
  ));

Deno.test("each renames a word in every file, and nothing else", () =>
  check(fc.array(lines.map(joinLines), { minLength: 1, maxLength: 4 }), (contents) => {
    const treeOf = (texts) => Object.fromEntries(texts.map((text, i) => [`${i}.txt`, text]));
    const renamed = contents.map((text) => text.replace(/(?<![\p{L}$])a(?!\p{L})/gu, "z"));
    return inTree({ ...treeOf(contents), other: "a" }, async (root) => {
      await runScript('each *.txt\ntype word "a" all "z"\n', "apply", { root });
      assert.deepEqual(readTree(root), { ...treeOf(renamed), other: "a" });
    });
  }));
