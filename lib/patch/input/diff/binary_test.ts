import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { Delta, inflate } from "./binary.ts";

Deno.test("a part inflates only to the size that it announces", async () => {
  const deflated = new Uint8Array(deflateSync(Uint8Array.of(1, 2, 3)));
  const results = await Promise.all([2, 3, 4].map((size) => inflate({ deflated, size })));
  assert.deepEqual(results, [undefined, Uint8Array.of(1, 2, 3), undefined]);
});

Deno.test("a delta applies only to content of the size that it was made for", () => {
  // From 3 bytes to 2, by a copy of the first 2.
  const apply = (...source) =>
    new Delta(Uint8Array.of(3, 2, 0x90, 2)).applyTo(Uint8Array.from(source));
  assert.deepEqual([apply(7, 8, 9), apply(7, 8, 9, 10)], [Uint8Array.of(7, 8), undefined]);
});
