import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diff } from "./diff.ts";
import { Document } from "./document.ts";
import { compose, follow, followNear, invert, linesAround, linesKept } from "./line_map.ts";
import { Spliced } from "./splice.ts";

const lines = fc.array(fc.constantFrom(..."abcd"));
const mapOf = (old, fresh) => linesAround(diff(old, fresh), old.length);
const check = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 500 });

Deno.test("a map leads to an equal line, and its inverse leads back", () =>
  check(lines, lines, (old, fresh) => {
    const map = mapOf(old, fresh);
    for (const [line, text] of old.entries()) {
      const place = follow(map, line);
      if (place === undefined) continue;
      assert.deepEqual([fresh[place], follow(invert(map), place), followNear(map, line)], [
        text,
        line,
        place,
      ]);
    }
  }));

Deno.test("following a composition is following one map after the other", () =>
  check(lines, lines, lines, (a, b, c) => {
    const [first, second] = [mapOf(a, b), mapOf(b, c)];
    for (const line of a.keys()) {
      const middle = follow(first, line);
      const end = middle === undefined ? undefined : follow(second, middle);
      assert.equal(follow(compose(first, second), line), end);
    }
  }));

Deno.test("a line is kept only if no splice touches it or joins text to it", () => {
  const before = new Document("a\n\n\nb");
  const keptBy = (start, end, text) => {
    const edited = new Spliced(before.text, [{ start, end, text }]);
    const map = linesKept(before, new Document(edited.text), edited);
    return [0, 1, 2, 3].map((line) => follow(map, line) ?? "-").join("");
  };
  assert.equal(keptBy(0, 0, "a\n"), "1234");
  assert.equal(keptBy(0, 0, "x"), "-123");
  assert.equal(keptBy(2, 3, ""), "0-12");
  assert.equal(keptBy(1, 2, ""), "--12");
  assert.equal(keptBy(5, 5, "\nc"), "0123");
  assert.equal(keptBy(5, 5, "c"), "012-");
});
