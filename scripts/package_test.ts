// These try what `deno task package` wrote to the folder that HPATCH_PACKAGES names.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { inTree } from "../lib/testing/tree.ts";
import { COMMANDS } from "./build/commands.ts";
import { tryEdits } from "./build/trial.ts";
import { capture, PROJECT } from "./run.ts";

const named = Deno.env.get("HPATCH_PACKAGES");
const packages = resolve(named ?? "");
const ifPackaged = { ignore: !named };
const release = `hpatch-${manifest.version}`;
const tarball = join(packages, `${release}-npm.tgz`);

const USER_OF_LIBRARY = `
import { applyForHostRoot } from "@hpatch/hpatch";
const { outcome } = await applyForHostRoot(".", 'new a.go\\ntype "package   a"\\n');
// @ts-expect-error: The types came along.
outcome.absent;
const refused = await applyForHostRoot(".", 'new a.py\\ntype "n = = 1"\\n');
console.log(Deno.readTextFileSync("a.go").trim(), refused.failures[0].reason);
`;

async function succeed(cwd: string, program: string, ...args: string[]): Promise<string> {
  const env = { HPATCH_STATE_DIR: join(cwd, ".state"), npm_config_cache: join(cwd, ".npm") };
  const { code, stdout, stderr } = await capture(program, args, "", { cwd, env });
  assert.equal(code, 0, stderr);
  return stdout;
}

async function tryCommands(root: string, bin: string): Promise<void> {
  await tryEdits(() => [join(bin, "applypatch")]);
  for (const command of COMMANDS) {
    assert.match(await succeed(root, join(bin, command), "--version"), /^hpatch \d/);
  }
  Deno.writeTextFileSync(join(root, "a.txt"), "one\n");
  assert.match(await succeed(root, join(bin, "hread"), "a.txt"), /^1:\w{4} one\n$/);
  assert.match(await succeed(root, join(bin, "hgrep"), "one", "a.txt"), /1:\w{4} one\n$/);
}

/** With the checkout's own versions locked, Deno has no need to ask the registry. */
function lockOfLinkingProject(): string {
  const lock = JSON.parse(Deno.readTextFileSync(join(PROJECT, "deno.lock")));
  const links = { [`jsr:${manifest.name}@${manifest.version}`]: lock.workspace };
  return JSON.stringify({ ...lock, workspace: { links } });
}

async function tryLibrary(root: string): Promise<void> {
  const flags = ["--check", "--cached-only", "--allow-read", "--allow-write"];
  const printed = await succeed(root, Deno.execPath(), "run", ...flags, "user.ts");
  assert.equal(printed, "package a language-syntax\n");
}

Deno.test(
  "the archive holds the commands, licences and a checksum",
  ifPackaged,
  () =>
    inTree({}, async (root) => {
      await succeed(packages, "sha256sum", "--check", "SHA256SUMS");
      await succeed(root, "tar", "-xzf", join(packages, `${release}-linux-x64.tar.gz`));
      await succeed(join(root, release), "sha256sum", "--check", "SHA256SUMS");
      for (const component of ["deno", "glibc", "go", "grammars"]) {
        assert.ok([...Deno.readDirSync(join(root, release, "licenses", component))].length > 0);
      }
      await tryCommands(root, join(root, release, "bin"));
    }),
);

Deno.test("npm install -g gives the commands", ifPackaged, () =>
  inTree({}, async (root) => {
    await succeed(root, "npm", "install", "--offline", "-g", "--prefix", root, tarball);
    await tryCommands(root, join(root, "bin"));
  }));

Deno.test(
  "the library works from the npm tarball",
  ifPackaged,
  () =>
    inTree({ "package.json": "{}", "user.ts": USER_OF_LIBRARY }, async (root) => {
      await succeed(root, "npm", "install", "--offline", tarball);
      await tryLibrary(root);
    }),
);

Deno.test("the library works from a linked checkout", ifPackaged, () =>
  inTree({
    "deno.json": JSON.stringify({ links: [PROJECT] }),
    "deno.lock": lockOfLinkingProject(),
    "user.ts": USER_OF_LIBRARY,
  }, tryLibrary));
