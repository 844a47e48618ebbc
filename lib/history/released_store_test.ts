// Every later release must open the store that 0.2.0 wrote. In it, stock.txt was read, a script put
// a line at its top, a patch added order.txt, and a script moved that to sent.txt, which was undone.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inTree } from "../testing/tree.ts";
import { Document } from "../text/document.ts";
import { UTF8 } from "../text/encoding.ts";
import { shortHash } from "../text/hash.ts";
import { decode, encode } from "../text/utf8.ts";
import { editsOf, loggedEdit } from "./journal.ts";
import { Recall } from "./recall.ts";
import { Store } from "./store.ts";

const RELEASED = join(import.meta.dirname, "../../testdata/releases/0.2.0-history");
const WRITTEN_AT = Date.UTC(2026, 0, 1);
const ROOT = "/tmp/depot";

const releasedTest = (name, use) =>
  Deno.test(`the store of 0.2.0 ${name}`, () =>
    inTree({}, async (copy) => {
      for (const { name } of Deno.readDirSync(RELEASED)) {
        Deno.writeFileSync(join(copy, name), Deno.readFileSync(join(RELEASED, name)));
      }
      const store = new Store(copy, { now: () => WRITTEN_AT });
      try {
        await use(store);
      } finally {
        store.close();
      }
    }));

function editsIn(store) {
  const textOf = (state) => state ? decode(store.content(state.version)) : null;
  return Array.from(editsOf(store, ROOT), ({ number }) => {
    const { isUndone, transitions } = loggedEdit(store, ROOT, number);
    const files = transitions.map(({ location, before, after }) => [
      location.slice(ROOT.length + 1),
      [textOf(before), textOf(after)],
    ]);
    return { number, isUndone, ...Object.fromEntries(files) };
  });
}

const EDITS = [
  { number: 3, isUndone: true, "order.txt": ["rope\n", null], "sent.txt": [null, "rope\n"] },
  { number: 2, isUndone: false, "order.txt": [null, "rope\n"] },
  { number: 1, isUndone: false, "stock.txt": ["nails\nbolts\n", "glue\nnails\nbolts\n"] },
];

releasedTest("gives its edits and their files' versions", (store) => {
  assert.deepEqual(editsIn(store), EDITS);
});

releasedTest("follows a row past an edit", (store) => {
  const text = "glue\nnails\nbolts\n";
  const file = { location: `${ROOT}/stock.txt`, bytes: encode(text), document: new Document(text) };
  const rows = [{ line: 2, hash: shortHash("bolts") }];
  const { fates } = new Recall(store, file, UTF8).of(rows, "printed");
  assert.deepEqual(fates, [{ kind: "untouched", line: 2 }]);
});

releasedTest("takes a new value, and keeps the old ones", async (store) => {
  assert.ok(await store.write((draft) => draft.put("key", 1)));
  assert.deepEqual([store.get("key"), editsIn(store)], [1, EDITS]);
});
