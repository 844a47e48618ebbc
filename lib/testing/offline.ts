// Real clients are run only where loopback is the whole network, and as a scratch user.
import assert from "node:assert/strict";
import { join } from "node:path";
import { capture, PROJECT } from "../../scripts/run.ts";
import { PROGRAM, PROGRAM_ARGS } from "./command.ts";
import { isolatedIn } from "./tree.ts";

/** Defines one test, which runs `file` again in a network namespace. There it defines the tests. */
export function testOffline(name: string, file: string, canRun: boolean, define: () => void): void {
  if (Deno.env.has("HPATCH_TEST_ISOLATED")) return define();
  Deno.test(name, { ignore: !canRun }, async () => {
    const namespace = Deno.uid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
    const raiseLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
    const deno = [Deno.execPath(), "test", "-A", "--no-check", file];
    const options = { cwd: PROJECT, env: { HPATCH_TEST_ISOLATED: "1" } };
    const run = await capture("unshare", [...namespace, ...raiseLoopback, ...deno], "", options);
    assert.equal(run.code, 0, run.stdout + run.stderr);
  });
}

/** The directories of a scratch user. Codex wants the home outside `TMPDIR`. */
export function userBeside(root: string): Record<string, string> {
  const [HOME, TMPDIR] = ["home", "tmp"].map((name) => join(root, "..", name));
  for (const directory of [HOME, TMPDIR]) Deno.mkdirSync(directory, { recursive: true });
  return { HOME, TMPDIR };
}

/** Runs a client in `cwd` as the user beside `root`, who has hpatch on the path. Gives its stderr. */
export async function runClient(
  [program, ...args]: string[],
  root: string,
  cwd: string,
  variables: Record<string, string>,
): Promise<string> {
  if (Deno.networkInterfaces().some(({ name }) => name !== "lo")) {
    throw new Error("a real client is run only where loopback is the whole network");
  }
  const user = userBeside(root);
  const words = [`DENO_DIR=${isolatedIn(root).DENO_DIR}`, PROGRAM, ...PROGRAM_ARGS];
  const launcher = `#!/bin/sh\nexec env '${words.join("' '")}' "$@"\n`;
  Deno.mkdirSync(join(user.HOME, "bin"), { recursive: true });
  Deno.writeTextFileSync(join(user.HOME, "bin/hpatch"), launcher, { mode: 0o755 });
  const { stderr } = await capture(program, args, "", {
    cwd,
    clearEnv: true,
    env: { ...user, PATH: `${user.HOME}/bin:/usr/bin:/bin`, ...variables },
    signal: AbortSignal.timeout(120_000),
  });
  return stderr;
}
