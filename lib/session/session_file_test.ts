import assert from "node:assert/strict";
import { join } from "node:path";
import { hpatch } from "../testing/command.ts";
import { row } from "../testing/inputs.ts";
import { inTree, readTree, writeTree } from "../testing/tree.ts";
import { shortHash } from "../text/hash.ts";

const SESSION = ["--session", "s.json"];
const SCRIPT = `in a\ntype ${row(1, "one")} "1"\n`;

Deno.test("a session file is private, and is replaced and not rewritten", () =>
  inTree({ a: "one\n" }, async (root) => {
    await hpatch(root, SESSION, SCRIPT);
    Deno.linkSync(join(root, "s.json"), join(root, "earlier"));
    await hpatch(root, SESSION, SCRIPT.replace('"1"', '"I"'));
    const { a, earlier, "s.json": saved, ...others } = readTree(root);
    assert.deepEqual([a, saved.mode, others], ["I\n", 0o600, {}]);
    assert.notEqual(saved.content, earlier.content);
  }));

// Released files must open for good: add a case for a new version, and leave this one alone.
Deno.test("a version 1 file opens whole", async () => {
  const stale = 'type 1:0000 "mended"\n';
  const uses = [
    [[], 'in a\ntype 7:abcd "followed"\n', "followed\n"],
    [["recover"], `C2:${shortHash(stale)} ${row(1, "one")}`, "mended\n"],
  ];
  for (const [command, input, expected] of uses) {
    await inTree({ a: "one\n" }, async (root) => {
      const stored = {
        format: "hpatch-session",
        version: 1,
        id: "any",
        calls: 2,
        workspaces: [{
          root,
          aliases: [{ path: "a", before: "7:abcd", after: row(1, "one") }],
          rejected: { script: `in a\n${stale}`, chainId: "chain-2", attempts: 1 },
        }],
      };
      writeTree(root, { "s.json": JSON.stringify(stored) });
      await hpatch(root, [...command, ...SESSION], input);
      assert.equal(readTree(root).a, expected);
    });
  }
});

Deno.test("a damaged, newer or foreign file gets an error, and nothing changes", async () => {
  const files = {
    '{"format":"hpatch-sess': /is damaged/,
    '{"format":"hpatch-session","version":1,"id":"","calls":0,"workspaces":[{}]}': /is damaged/,
    '{"format":"hpatch-session","version":2}': /needs a newer hpatch/,
    '{"name":"my-package"}': /is not an hpatch session/,
  };
  for (const [content, message] of Object.entries(files)) {
    const tree = { "a": "one\n", "s.json": content };
    await inTree(tree, async (root) => {
      const { code, stderr } = await hpatch(root, SESSION, SCRIPT);
      assert.match(stderr, message);
      assert.deepEqual([code, readTree(root)], [1, tree]);
    });
  }
});

Deno.test(
  "another user's session file is refused",
  { ignore: Deno.uid() !== 0 },
  () =>
    inTree({ "a": "one\n", "s.json": "" }, async (root) => {
      Deno.chownSync(join(root, "s.json"), 1234, 1234);
      assert.match((await hpatch(root, SESSION, SCRIPT)).stderr, /belongs to another user/);
    }),
);
