// The real git writes the diff between two random trees, and hpatch has to get from one to the other.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { HAS_GIT, hpatch } from "../testing/command.ts";
import { inTree, isolatedIn, readTree, writeTree } from "../testing/tree.ts";
import { concat, decode, encode } from "../text/utf8.ts";

const SETTINGS = {
  seed: Number(Deno.env.get("SEED") ?? 1),
  numRuns: Number(Deno.env.get("RUNS") ?? 40),
  endOnFailure: true,
};

const name = fc.constantFrom(
  ...["a", "b", "c", "a/g", "b/b", "d/e/f", "d/g", "new/a"],
  ...["two words", "é 🐍", 'q"\\\t', "trail ", "-- x", "n\nl"],
);
const piece = fc.oneof(
  { weight: 12, arbitrary: fc.nat(30).map((n) => `line ${n}\n`) },
  { weight: 4, arbitrary: fc.constantFrom("\n", "x\n", "x\r\n", "\r\n", " \n", "é🐍\n") },
  {
    weight: 2,
    arbitrary: fc.constantFrom("x", "\r", "\uFEFF", "- \n", "-- a\n", "++ b\n", "@@\n"),
  },
).map(encode);
const LATIN_1 = Uint8Array.of(0x63, 0xe9, 0x0a);
const pieces = (maxLength) =>
  fc.array(
    fc.oneof({ weight: 40, arbitrary: piece }, { weight: 1, arbitrary: fc.constant(LATIN_1) }),
    {
      maxLength,
      size: "max",
    },
  );
const noise = fc.uint8Array({ minLength: 300, maxLength: 600 });
const entry = fc.oneof(
  { weight: 5, arbitrary: fc.record({ pieces: pieces(20), isExecutable: fc.boolean() }) },
  { weight: 1, arbitrary: noise.map((bytes) => ({ pieces: [Uint8Array.of(0), bytes] })) },
  { weight: 1, arbitrary: fc.record({ symlink: fc.constantFrom("a", "../out", "d", "no where") }) },
);
const change = fc.record({
  kind: fc.constantFrom("edit", "edit", "edit", "put", "delete", "move", "copy", "swap", "mode"),
  source: fc.nat(),
  name,
  entry,
  splice: fc.tuple(fc.nat(20), fc.nat(2), pieces(3)),
});
const history = fc.record({
  entries: fc.array(fc.tuple(name, entry), { minLength: 2, maxLength: 6 }),
  changes: fc.array(change, { minLength: 1, maxLength: 6 }),
  flags: fc.constantFrom(["--no-renames"], ["-U1"], ["-M"], ["-C", "-C"], ["-B", "-M"], [
    "-M",
    "--no-prefix",
  ]),
});

/** A path takes the place of what is above or below it. */
function put(files, path, entry) {
  for (const other of files.keys()) {
    if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) files.delete(other);
  }
  return files.set(path, entry);
}

function apply(files, { kind, source, name, entry, splice: [at, count, added] }) {
  const paths = [...files.keys()];
  const [path, other] = [source, source + 1].map((i) => paths[i % paths.length]);
  const old = files.get(path);
  if (kind === "put" || !old) return put(files, name, entry);
  if (kind === "swap") return files.set(path, files.get(other)).set(other, old);
  if (kind === "delete" || kind === "move") files.delete(path);
  if (kind === "move" || kind === "copy") return put(files, name, old);
  if (kind === "delete") return files;
  if (old.symlink) return files.set(path, { symlink: name });
  if (kind === "mode") return files.set(path, { ...old, isExecutable: !old.isExecutable });
  return files.set(path, { ...old, pieces: old.pieces.toSpliced(at, count, ...added) });
}

function treeOf(files) {
  return Object.fromEntries(Array.from(files, ([path, { symlink, pieces, isExecutable }]) => [
    path,
    symlink ? { symlink } : { content: concat(pieces), mode: isExecutable ? 0o755 : 0o644 },
  ]));
}

/** Git's diff between two trees, and the second one as it is on disk. */
function diffByGit(before, after, flags) {
  return inTree({}, (root) => {
    const env = { ...isolatedIn(root), GIT_DIR: join(root, "git"), GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args) => {
      const { code, stdout, stderr } = new Deno.Command("git", { args, env, cwd: root })
        .outputSync();
      assert.equal(code, 0, decode(stderr));
      return stdout;
    };
    git("init", "--template=");
    const ids = Object.entries({ before, after }).map(([folder, tree]) => {
      Deno.mkdirSync(join(root, folder));
      writeTree(join(root, folder), tree);
      git("--work-tree", folder, "add", "--all");
      return decode(git("write-tree")).trim();
    });
    const diff = git("diff", "--binary", ...flags, ...ids);
    if (flags.includes("-B")) {
      // This can write a rename over a file that stays, which git itself does not apply.
      Deno.writeFileSync(join(root, "diff"), diff);
      const args = ["apply", "--check", "../diff"];
      fc.pre(
        new Deno.Command("git", { args, env, cwd: join(root, "before") }).outputSync().success,
      );
    }
    return { diff, expected: readTree(join(root, "after")) };
  });
}

async function check({ entries, changes, flags }) {
  const first = entries.reduce((files, [path, entry]) => put(files, path, entry), new Map());
  const [before, after] = [first, changes.reduce(apply, new Map(first))].map(treeOf);
  const { diff, expected } = await diffByGit(before, after, flags);
  fc.pre(diff.length > 0);
  const shown = new TextDecoder().decode(diff);
  await inTree(before, async (root) => {
    const original = readTree(root);
    const run = async (args, input, tree) => {
      const { code, stdout, stderr } = await hpatch(root, args, input);
      assert.equal(code, 0, `${args}\n${stderr}\n${shown}`);
      assert.deepEqual(readTree(root), tree, `${args}\n${stdout}\n${shown}`);
      return stdout;
    };
    const own = await run(["--translate", "--format", "git"], diff, original);
    await run(["--strict"], diff, expected);
    await run(["undo"], "", original);
    await run([], own, expected);
    await run(["undo"], "", original);
  });
}

Deno.test("a diff by git, or hpatch's own, gives git's tree, and undo the first", {
  ignore: !HAS_GIT,
}, async () => {
  await fc.assert(fc.asyncProperty(history, check), SETTINGS);
});
