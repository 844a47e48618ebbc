import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { inTree, writeTree } from "../testing/tree.ts";
import { encode } from "../text/utf8.ts";
import { digestOf } from "./digest.ts";
import { SEGMENT_NAMES, storePlaces } from "./place.ts";
import { FIRST_RECORD } from "./segment.ts";
import { MAX_AGE_MS, Store } from "./store.ts";

function withStore(options, use) {
  return inTree({}, async (root) => {
    const store = new Store(join(root, "store"), options);
    try {
      await use(store, SEGMENT_NAMES.map((name) => join(root, "store", name)));
    } finally {
      store.close();
    }
  });
}

const put = (store, key, value) => store.write((draft) => draft.put(key, value));

Deno.test("the oldest values make room, and the size stays within its bound", () =>
  withStore({ maxBytes: 400_000 }, async (store, files) => {
    for (let n = 0; n < 100; n++) await put(store, `key ${n}`, "x".repeat(10_000));
    const kept = Array.from({ length: 100 }, (_, n) => store.get(`key ${n}`) ? "+" : "-").join("");
    assert.match(kept, /^-+\+{13,}$/);
    assert.ok(files.reduce((sum, file) => sum + Deno.statSync(file).size, 0) <= 400_000);
  }));

Deno.test("what is too old is erased from the disk", () => {
  let time = 0;
  return withStore({ now: () => time }, async (store, files) => {
    const secret = encode("a secret");
    await store.write((draft) => draft.keep(secret));
    time = MAX_AGE_MS * 0.9;
    await put(store, "later", 1);
    assert.deepEqual(store.content(digestOf(secret)), secret);
    time = MAX_AGE_MS * 1.1;
    await put(store, "latest", 2);
    assert.equal(store.get("later"), 1);
    assert.ok(files.every((file) => !Deno.readTextFileSync(file).includes("a secret")));
  });
});

Deno.test("a damaged record reads as its latest value or as none, and writing goes on", () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.boolean(),
      (place, isCut) =>
        withStore({}, async (store, files) => {
          for (const value of ["old", "new"]) for (const key of "abc") await put(store, key, value);
          const file = files.find((one) => Deno.statSync(one).size > 0);
          const bytes = Deno.readFileSync(file);
          const at = FIRST_RECORD + place % (bytes.length - FIRST_RECORD);
          bytes[at] ^= 0x21;
          Deno.writeFileSync(file, isCut ? bytes.subarray(0, at) : bytes);
          await put(store, "d", "new");
          assert.ok([..."abc"].every((key) => [undefined, "new"].includes(store.get(key))));
          assert.equal(store.get("d"), "new");
        }),
    ),
    { seed: 5, numRuns: 40 },
  ));

Deno.test("a newer store is not used, and is left as it is", () =>
  withStore({}, async (store, files) => {
    await put(store, "key", 1);
    const file = files.find((one) => Deno.statSync(one).size > 0);
    const bytes = Deno.readFileSync(file).fill(2, 16, 17);
    Deno.writeFileSync(file, bytes);
    assert.equal(await put(store, "key", 2), false);
    assert.throws(() => new Store(store.directory), /needs a newer hpatch/);
    assert.deepEqual(Deno.readFileSync(file), bytes);
  }));

Deno.test("the store is private, and does not take over a folder that holds other files", () =>
  inTree({}, (root) => {
    Deno.chmodSync(root, 0o755);
    new Store(root).close();
    const modes = ["", ...SEGMENT_NAMES].map((name) =>
      Deno.statSync(join(root, name)).mode & 0o777
    );
    assert.deepEqual(modes, [0o700, 0o600, 0o600]);
    Deno.chmodSync(root, 0o755);
    writeTree(root, { theirs: "" });
    assert.throws(() => new Store(root), /others can read it/);
  }));

Deno.test(
  "another user's store is not used",
  { ignore: Deno.uid() !== 0 },
  () =>
    inTree({}, (root) => {
      Deno.chownSync(root, 1234, 1234);
      assert.throws(() => new Store(root), /belongs to another user/);
    }),
);

Deno.test("the place that was chosen is the only one, and the default has a fallback", () => {
  const placesWith = (variables) => storePlaces((name) => ({ HOME: "/h", ...variables })[name]);
  const fallback = `hpatch-${Deno.uid()}`;
  assert.deepEqual(placesWith({ HPATCH_STATE_DIR: "/s", XDG_STATE_HOME: "/x" }), ["/s"]);
  assert.deepEqual(placesWith({ XDG_STATE_HOME: "/x", TMPDIR: "/t" }), [
    "/x/hpatch",
    `/t/${fallback}`,
  ]);
  assert.deepEqual(placesWith({}), ["/h/.local/state/hpatch", `/tmp/${fallback}`]);
});
