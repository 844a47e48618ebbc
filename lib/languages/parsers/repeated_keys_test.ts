import assert from "node:assert/strict";
import { jsonFaults } from "./json.ts";
import { tomlFaults } from "./toml.ts";
import { yamlFaults } from "./yaml.ts";

const described = (faults) => faults.map(({ start, message }) => `${start}: ${message}`);

Deno.test("a repeated key is named", () => {
  assert.deepEqual(described(jsonFaults('{"a":1,"\\u0061":2}', "")), [
    '7: the key "a" is repeated',
  ]);
  assert.deepEqual(described(yamlFaults("a: 1\n'a': 2", "")), ['6: the key "a" is repeated']);
  assert.deepEqual(described(tomlFaults("a = 1\n'a' = 2")), ['6: the key "a" is repeated']);
  assert.deepEqual(described(tomlFaults("[a]\n[a]")), ['5: the key "a" is repeated']);
  assert.deepEqual(jsonFaults('[{"a":{"a":1}},{"a":1}]', ""), []);
});

Deno.test("an old repeat counts for nothing, and hides nothing", () => {
  const json = '{"x":{"a":1,"a":2}}';
  assert.deepEqual(jsonFaults(json.replace("x", "renamed"), json), []);
  const another = '{"w":{"a":1,"a":2},"x":{"a":1,"a":2}}';
  assert.deepEqual(described(jsonFaults(another, json)), ['12: the key "a" is repeated']);
  const yaml = "a: 1\na: 2\n";
  assert.deepEqual(yamlFaults(`b: 1\n${yaml}`, yaml), []);
  assert.deepEqual(described(yamlFaults(`${yaml}b: 1\nb: 2`, yaml)), [
    '15: the key "b" is repeated',
  ]);
});
