import { join, resolve } from "node:path";
import { capture, PROJECT, SANDBOX } from "../../scripts/run.ts";

const executable = Deno.env.get("HPATCH_EXECUTABLE");
const config = join(PROJECT, "deno.json");

/** How to start hpatch: the executable that `HPATCH_EXECUTABLE` names, or else the source. */
export const [PROGRAM, ...PROGRAM_ARGS] = executable
  ? [resolve(executable)]
  : [Deno.execPath(), "run", "--quiet", "--config", config, ...SANDBOX, join(PROJECT, "main.ts")];

export function hpatch(
  cwd: string,
  args: string[],
  input: string | Uint8Array = "",
): ReturnType<typeof capture> {
  return capture(PROGRAM, [...PROGRAM_ARGS, ...args], input, { cwd });
}

export const HAS_GIT = await capture("git", ["--version"]).then(() => true, () => false);
