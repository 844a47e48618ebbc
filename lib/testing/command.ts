import { join, resolve } from "node:path";
import { capture, PROJECT, SANDBOX } from "../../scripts/run.ts";
import { runInProcess } from "./in_process.ts";
import { isolatedIn } from "./tree.ts";

const executable = Deno.env.get("HPATCH_EXECUTABLE");
const config = join(PROJECT, "deno.json");

/** How to start hpatch: the executable that `HPATCH_EXECUTABLE` names, or else the source. */
export const [PROGRAM, ...PROGRAM_ARGS] = executable
  ? [resolve(executable)]
  : [Deno.execPath(), "run", "--quiet", "--config", config, ...SANDBOX, join(PROJECT, "main.ts")];

/** Runs a command line: on the executable if one is named, and otherwise in this process. */
export const hpatch = executable ? spawnHpatch : runInProcess;

export function spawnHpatch(
  cwd: string,
  args: string[],
  input: string | Uint8Array = "",
  variables: Record<string, string> = {},
): ReturnType<typeof capture> {
  const env = { ...isolatedIn(cwd), ...variables };
  return capture(PROGRAM, [...PROGRAM_ARGS, ...args], input, { cwd, env });
}

export const HAS_GIT = await capture("git", ["--version"]).then(() => true, () => false);
