import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cargoIn, carrierOf } from "./carrier.ts";

const AWKWARD = ['"', "`", "${", "*/", "\\", "\n", "\r", "\u2028", "\u2029", '");', "\ud800", "a"];
const text = fc.array(fc.constantFrom(...AWKWARD)).map((parts) => parts.join(""));
const call = fc.record({ name: fc.constantFrom("hpatch", "hpatch_recover"), input: text });
const cargo = fc.record({ call, patch: text, text, notes: text }).map((c) => structuredClone(c));
const AsyncFunction = (async () => {}).constructor;

Deno.test("a carrier hands over its texts and nothing else, and can be read back", () =>
  fc.assert(
    fc.asyncProperty(cargo, async (cargo) => {
      const carrier = carrierOf(cargo, "code");
      const [applied, printed] = [[], []];
      const tools = { apply_patch: (patch) => applied.push(patch) };
      await new AsyncFunction("tools", "text", carrier.input)(tools, (text) => printed.push(text));
      assert.deepEqual(applied, cargo.patch ? [cargo.patch] : []);
      assert.deepEqual(printed, cargo.notes ? [cargo.text, cargo.notes] : [cargo.text]);
      assert.deepEqual(cargoIn(carrier), cargo);
    }),
    { seed: 1 },
  ));

Deno.test("no other program is taken for a carrier", () => {
  const cargo = { call: { name: "hpatch", input: "s" }, patch: "p", text: "r", notes: "" };
  const { input } = carrierOf(cargo, "code");
  const others = [
    `${input}\nexit();`,
    input.replace("await ", ""),
    input.replace('"p"', '"p"); other("q"'),
    input.replace("}", "} x"),
  ];
  for (const other of others) assert.equal(cargoIn({ name: "exec", input: other }), undefined);
});
