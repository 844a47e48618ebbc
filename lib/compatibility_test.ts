// Short programs in the style of the manual of release 0.2.0, which have to go on working.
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
  "--agent --max-bytes=2000 --encoding=windows-1252 --in-place --fsync --no-history",
  "grep one -l -m 1 -U -t txt --include=* --exclude=b --no-ignore --hidden",
  "log --json",
  "init claude --approve --dry-run",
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

Deno.test("a shell program reads rows, edits by one, and takes that back", () =>
  inTree({ "app.yaml": "image: app:1.4\n" }, async (root) => {
    const { rows: [{ line, hash }] } = JSON.parse(
      (await hpatch(root, ["read", "--json", "app.yaml"])).stdout,
    );
    const script = `in app.yaml\ntype ${line}:${hash} "image: app:1.5"\n`;
    const edit = await hpatch(root, ["--strict", "--allow-write=app.yaml", "--json"], script);
    const { report, diagnostic, change } = JSON.parse(edit.stdout);
    assert.match(report, /^files add=0 update=1 move=0 delete=0$/m);
    assert.deepEqual([diagnostic, change.applied], ["", true]);
    assert.equal((await hpatch(root, ["undo"])).stdout, "Undid edit 1:\nM app.yaml\n");
    assert.equal(readTree(root)["app.yaml"], "image: app:1.4\n");
  }));

const LIBRARY_USER = `import * as hpatch from "${join(PROJECT, "lib/mod.ts")}";
const workspace = hpatch.openWorkspace({ agent: true, session: true });
const made = await workspace.edit('new a.ts\\ntype "let a;"', { keepChanges: true });
console.log(made.succeeded, made.tree, made.changedPaths[0].action, made.detail.dialect);
console.log((await hpatch.renderView(made.detail)).trim());
const { rows: [{ line, hash }] } = await workspace.grep({ patterns: ["let"] });
const script = \`in a.ts\\ntype \${line}:\${hash} "let b;"\`;
const { patch, patchSummary } = await hpatch.translateForHostAt(".", script);
const { status, instructions } = await hpatch.applyPatch(patch);
console.log(patchSummary.files, status, instructions.length);
await hpatch.apply('in a.ts\\ntype "b" "c"');
console.log((await hpatch.applyForHostRoot(".", "in b.ts")).failures[0].reason);`;

Deno.test("a program uses the library with no more than read and write access", () =>
  inTree({}, async (cwd) => {
    const args = ["run", "-q", "--no-prompt", "-RW", "--config", join(PROJECT, "deno.json"), "-"];
    const env = isolatedIn(cwd);
    const { stdout, stderr } = await capture(Deno.execPath(), args, LIBRARY_USER, { cwd, env });
    assert.equal(stderr, "");
    assert.deepEqual(stdout.split("\n"), [
      "true changed A script",
      "• Added a.ts (+1 -0)",
      "1 succeeded 1",
      "file-path",
      "",
    ]);
    assert.equal(readTree(cwd)["a.ts"], "let c;\n");
  }));
