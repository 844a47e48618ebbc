import assert from "node:assert/strict";
import { row } from "../testing/inputs.ts";
import { inTree, readTree, writeTree } from "../testing/tree.ts";
import { shortHash } from "../text/hash.ts";
import { applyPatch } from "./functions.ts";
import { Session } from "./session.ts";

const TREE = { a: "one\ntwo\nthree\nfour\nfive\n" };
const [ONE, TWO, THREE, FOUR, FIVE] = TREE.a.split("\n").map((text, i) => row(i + 1, text));
const typing = (target, value) => `in a\ntype ${target} ${JSON.stringify(value)}\n`;

const sessionTest = (name, body) =>
  Deno.test(name, () => inTree(TREE, (root) => body(new Session(), { root })));

sessionTest("aliases chain, and each use gives a note", async (session, at) => {
  await session.apply(typing(TWO, "2a\n2b"), at);
  await session.apply(typing(TWO, "2c"), at);
  const { notes } = await session.apply(typing(TWO, "2d"), at);
  assert.equal(readTree(at.root).a, "one\n2d\nthree\nfour\nfive\n");
  assert.deepEqual(notes.map(({ kind }) => kind), ["alias-followed"]);
});

sessionTest("a row that is current is not followed, and a note says so", async (session, at) => {
  await session.apply(typing(TWO, "two\nand a half"), at);
  const { notes } = await session.apply(typing(TWO, "2"), at);
  assert.equal(readTree(at.root).a, "one\n2\nand a half\nthree\nfour\nfive\n");
  assert.deepEqual(notes.map(({ kind }) => kind), ["alias-ignored"]);
});

sessionTest("a row that was restored means itself again", async (session, at) => {
  await session.apply(typing(ONE, "five"), at);
  writeTree(at.root, TREE);
  const { notes } = await session.apply(typing(ONE, "1"), at);
  assert.deepEqual([readTree(at.root).a, notes], ["1\ntwo\nthree\nfour\nfive\n", []]);
});

sessionTest("the aliases of one script do not lead into each other", async (session, at) => {
  const cases = [
    [`add ${ONE} "top\\n"\ntype ${ONE} "two"\ntype ${TWO} "2"`, ONE, "top\nX\n2\nthree\n"],
    [`type ${ONE} ""\ntype ${THREE} "two"\ntype ${TWO} "2"`, THREE, "2\nX\n"],
  ];
  for (const [commands, target, expected] of cases) {
    writeTree(at.root, TREE);
    await session.apply(`in a\n${commands}`, at);
    await session.apply(typing(target, "X"), at);
    assert.equal(readTree(at.root).a, `${expected}four\nfive\n`);
  }
});

sessionTest("an absurd line number is stored in a form that opens", async (session, at) => {
  await session.apply(typing(`${"9".repeat(30)}:${shortHash("two")}`, "2"), at);
  assert.equal(readTree(at.root).a, "one\n2\nthree\nfour\nfive\n");
  assert.equal(Session.restore(session.serialize()).serialize(), session.serialize());
});

sessionTest("an anchor is never rewritten", async (session, at) => {
  await session.apply(typing(TWO, "e"), at);
  const { failures } = await session.apply(`in a\ntype ${TWO} "e" "E"\n`, at);
  assert.equal(failures[0].reason, "row-stale");
});

sessionTest("aliases belong to one root, and a dry run leaves none", async (session, at) => {
  await session.apply(typing(ONE, "1"), at);
  await session.apply(typing(TWO, "2"), { ...at, dryRun: true });
  assert.deepEqual((await session.apply(typing(TWO, "II"), at)).notes, []);
  await inTree(TREE, async (root) => {
    assert.deepEqual((await session.apply(typing(ONE, "I"), { root })).notes, []);
  });
});

sessionTest("a translation's aliases wait for its unaltered report", async (session, at) => {
  const { patch, report } = await session.translate(typing(TWO, "2"), at);
  await applyPatch(patch!, at);
  assert.equal(session.confirm(report.trimEnd()), false);
  assert.equal((await session.apply(typing(TWO, "II"), at)).outcome.status, "rejected");
  assert.equal(session.confirm(report), true);
  assert.equal(session.confirm(report), false);
  await session.apply(typing(TWO, "II"), at);
  assert.match(readTree(at.root).a, /^one\nII\n/);
});

sessionTest("a rejected span is classified against the aliases", async (session, at) => {
  await session.apply(typing(`${TWO}..${FOUR}`, "2\n3\n4"), at);
  const relations = {
    exact: "2:0000..4:0000",
    contained: THREE,
    contains: "1:0000..5:0000",
    overlap: `${FOUR}..${FIVE}`,
    none: "5:0000",
  };
  for (const [relation, target] of Object.entries(relations)) {
    const { rejections } = await session.apply(typing(target, "x"), at);
    assert.equal(rejections[0].targetAliasRelation, relation);
  }
});

const BLOCK = "type 2:0000 <<PATCH\n2\nPATCH\n";
const STALE = `in a\n${BLOCK}add 4:0000 "3.5\\n"\ntype ${ONE} "1"\n`;
const handlesOf = ({ failures }) => failures.map(({ handle }) => handle);

sessionTest("stale rows are mended over several numbered attempts", async (session, at) => {
  const first = await session.apply(STALE, at);
  assert.equal(handlesOf(first)[0], `C2:${shortHash(BLOCK)}`);
  const second = await session.recover(`\uFEFF${handlesOf(first)[0]} "two\\n"\r\n\r\n`, at);
  const third = await session.recover(`${handlesOf(second)[0]} ${FOUR}`, at);
  assert.equal(readTree(at.root).a, "1\n2\nthree\n3.5\nfour\nfive\n");
  assert.deepEqual(
    [first, second, third].map((
      { attempt },
    ) => [attempt.chainId, attempt.number, attempt.recovery]),
    [["chain-1", 1, false], ["chain-1", 2, true], ["chain-1", 3, true]],
  );
  assert.match((await session.recover("C2:0000 1:0000", at)).diagnostic, /no rejected script/);
});

sessionTest("a failed dry run leaves the handles usable", async (session, at) => {
  const [handle] = handlesOf(await session.apply(`in a\n${BLOCK}`, at));
  await session.recover(`${handle} "absent"`, { ...at, dryRun: true });
  await session.recover(`${handle} ${TWO}`, at);
  assert.match(readTree(at.root).a, /^one\n2\n/);
});

sessionTest("there are no handles unless every failure is a stale row", async (session, at) => {
  const result = await session.apply(`${STALE}type "absent" ""\n`, at);
  assert.deepEqual(handlesOf(result), [undefined, undefined, undefined]);
  assert.doesNotMatch(result.diagnostic, /C2:/);
});

sessionTest("a bad payload is refused whole, and can be sent again", async (session, at) => {
  const [block, insertion] = handlesOf(await session.apply(STALE, at));
  const payloads = {
    [`${block}  ${TWO}`]: /single spaces/,
    [`${block} ${TWO} "a" "b"`]: /only the target/,
    [`${block} EOF`]: /EOF cannot/,
    [`${block} 2:0000..2:0000`]: /the one that was rejected/,
    [`${block} ${TWO}\n${block} ${THREE}`]: /line 2: command 2 appears twice/,
    [`${insertion} ${TWO}..${THREE}`]: /takes one line/,
    [`C2:0000 ${TWO}`]: /not a handle/,
    [`C1:0000 ${TWO}`]: /command 1 has no target/,
    "\n": /has no/,
  };
  for (const [payload, message] of Object.entries(payloads)) {
    assert.match((await session.recover(payload, at)).diagnostic, message);
  }
  assert.deepEqual(readTree(at.root), TREE);
  const { outcome } = await session.recover(`${block} ${TWO}\n${insertion} ${FOUR}\n`, at);
  assert.equal(outcome.status, "succeeded");
});

sessionTest("what a session keeps is bounded", async (session, at) => {
  const lines = Array.from({ length: 5000 }, (_, i) => `line ${i}`);
  writeTree(at.root, { a: lines.join("\n") });
  const commands = lines.map((line, i) => `type ${row(i + 1, line)} "x"`);
  await session.apply(["in a", ...commands].join("\n"), at);
  const kept = () => JSON.parse(session.serialize()).workspaces;
  assert.equal(kept()[0].aliases.length, 4096);
  for (let i = 0; i < 20; i++) await session.apply("in a", { root: `${at.root}/${i}` });
  assert.equal(kept().length, 16);
});
