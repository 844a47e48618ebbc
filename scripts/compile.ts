// Builds dist/hpatch. Options: --target TRIPLE, --runtime PATH_OF_DENO_1_41.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildExecutable } from "./executable.ts";
import { callerDirectory, EXECUTABLE, PROJECT } from "./run.ts";

const { values: { target, runtime } } = parseArgs({
  options: { target: { type: "string" }, runtime: { type: "string" } },
});
await Deno.mkdir(join(PROJECT, "dist"), { recursive: true });
await buildExecutable(join(PROJECT, "main.ts"), EXECUTABLE, {
  target,
  runtime: runtime && resolve(callerDirectory(), runtime),
});
// Deno leaves it writable by everyone.
await Deno.chmod(EXECUTABLE, 0o755);
console.log(`Built ${EXECUTABLE}`);
