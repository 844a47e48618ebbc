import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decode, encode } from "../text/utf8.ts";
import { RequestBody } from "./request_body.ts";

Deno.test("what is not changed keeps its bytes, and numbers in tools keep their digits", () => {
  const tools = '[{"maximum":9223372036854775807,"list":[1.0,1e400]}]';
  const text = (item) =>
    `{ "input": 1, "\\u0069nput" : [ {"a" : "]\\\\"}, "{", ${item} ],\n"tools":${tools}, "n": 1.0 }`;
  const body = RequestBody.parse(encode(text('{ "role" : "user" }')));
  const item = Object.assign(body.json.input[0], { b: "é" });
  assert.equal(decode(body.bytesWith([item])), text('{"role":"user","b":"é"}'));
});

const text = fc.tuple(fc.string({ unit: fc.constantFrom(...'"\\[]{},:é') }), fc.nat(99))
  .map(([unit, times]) => unit.repeat(times));
const value = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }));
const list = fc.array(fc.oneof(value, fc.record({ content: value, role: fc.constant("user") })));
const request = fc.record({ before: value, tools: list, input: list, after: value });

Deno.test("the user's messages are read whole, and changes land in their place", () => {
  fc.assert(
    fc.property(request, fc.nat(2), (given, indentation) => {
      const json = JSON.stringify(given, null, indentation);
      const [body, expected] = [RequestBody.parse(encode(json)), JSON.parse(json)];
      const messages = expected.input.filter((item) => item?.role === "user");
      assert.deepEqual(body.json.input, messages);
      for (const item of [...body.json.input, ...messages]) item.mark = true;
      for (const { tools } of [body.json, expected]) tools.push("added");
      assert.deepEqual(JSON.parse(decode(body.bytesWith(body.json.input))), expected);
    }),
    { seed: 1 },
  );
});

Deno.test("a request that is cut anywhere is not JSON", () => {
  const bytes = encode(JSON.stringify({ input: [{ a: "\\".repeat(200) }, []], tools: [{}] }));
  for (const end of bytes.keys()) assert.equal(RequestBody.parse(bytes.slice(0, end)), undefined);
});
