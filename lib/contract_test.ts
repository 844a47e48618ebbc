// What release 0.1.0 offered must go on working. The files in testdata/releases/ came from it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { capture, PROJECT } from "../scripts/run.ts";
import { Session } from "./mod.ts";
import { hpatch } from "./testing/command.ts";
import { row } from "./testing/inputs.ts";
import { inTree, isolatedIn, readTree, writeTree } from "./testing/tree.ts";

const released = (name) => Deno.readTextFileSync(join(PROJECT, "testdata/releases", name));

const PATHS = "--root=. --allow-read=. --allow-write=. --deny-read=x --deny-write=x";
const EDITING = `${PATHS} --dry-run --strict --session=s.json`;
const COMMAND_LINES = [
  `${EDITING} --check-syntax --translate --format=apply-patch --view=model`,
  `${EDITING} --no-check-syntax --translate --format git --json -`,
  ...["summary", "full", "debug"].map((view) => `--view ${view}`),
  `read a 1:1 --json ${PATHS}`,
  `grep -e one -g * -A 1 -B 1 -C 1 -F -i -w -n -r -E --json ${PATHS}`,
  "grep --regexp=one --glob=* --after-context=1 --before-context=1 --context=1 --fixed-strings",
  "grep one a --ignore-case --word-regexp --line-number --recursive --extended-regexp",
  `mcp ${EDITING} --check-syntax`,
  "guide --grammar",
  "-h",
  "read --help",
  "--version",
];

Deno.test("every flag goes with the commands that it went with", async () => {
  for (const line of COMMAND_LINES) {
    await inTree({ a: "one\n" }, async (root) => {
      const input = line.startsWith("mcp") ? "" : 'in a\ntype "one" "1"\n';
      const { code, stderr } = await hpatch(root, line.split(" "), input);
      assert.equal(code, 0, `${line}: ${stderr}`);
    });
  }
});

Deno.test("a session file that the release wrote opens whole", async () => {
  const uses = [
    [[], `in a\ntype ${row(1, "one")} "eins"\n`, "eins\ntwo\n"],
    [["recover"], `C2:520b ${row(2, "two")}`, "uno\ndos\n"],
  ];
  for (const [command, input, expected] of uses) {
    await inTree({ a: "uno\ntwo\n" }, async (root) => {
      const stored = released("0.1.0-session.txt").replace("ROOT", root);
      assert.equal(Session.restore(stored).serialize(), stored);
      writeTree(root, { "s.json": stored });
      await hpatch(root, [...command, "--session", "s.json"], input);
      assert.equal(readTree(root).a, expected);
    });
  }
});

const LIBRARY_USER = `import { apply, applyPatch } from "${join(PROJECT, "lib/mod.ts")}";
await apply('new a.ts\\ntype "let a;"');
await applyPatch("*** Begin Patch\\n*** Update File: a.ts\\n-let a;\\n+let b;\\n*** End Patch");`;

Deno.test("the permissions that were enough are enough", () =>
  inTree({ "user.js": LIBRARY_USER }, async (cwd) => {
    const run = (args, input = "") =>
      capture(
        Deno.execPath(),
        ["run", "-q", "--no-prompt", "-RW", "--config", join(PROJECT, "deno.json"), ...args],
        input,
        { cwd, env: isolatedIn(cwd) },
      );
    assert.equal((await run(["user.js"])).stderr, "");
    const main = ["--allow-sys=uid", "--allow-env=HOME,NO_COLOR,TERM", join(PROJECT, "main.ts")];
    assert.equal((await run(main, 'in a.ts\ntype "b" "c"')).stderr, "");
    assert.equal(readTree(cwd)["a.ts"], "let c;\n");
  }));
