import assert from "node:assert/strict";
import { Recent } from "./recent.ts";

Deno.test("what was used longest ago is forgotten first, and never the newest", () => {
  const recent = new Recent(5, (text) => text.length);
  const kept = () => ["a", "b", "c", "d"].flatMap((key) => recent.get(key) ?? []);
  recent.set("a", "aa");
  recent.set("b", "bb");
  recent.get("a");
  recent.set("c", "cc");
  assert.deepEqual(kept(), ["aa", "cc"]);
  recent.set("c", "ccc");
  assert.deepEqual(kept(), ["aa", "ccc"]);
  recent.set("d", "dddddd");
  assert.deepEqual(kept(), ["dddddd"]);
});
