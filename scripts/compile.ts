// Builds dist/hpatch and tries it. Options: --static, --target TRIPLE, --runtime PATH_OF_DENO_1_41.
import { rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { tryEdits } from "./build/trial.ts";
import { buildExecutable } from "./executable.ts";
import { callerDirectory, EXECUTABLE, PROJECT } from "./run.ts";

const MAX_STATIC_BYTES = 150_000_000;

const { values } = parseArgs({
  options: { static: { type: "boolean" }, target: { type: "string" }, runtime: { type: "string" } },
});
const { target = Deno.build.target } = values;
const runtime = values.runtime && resolve(callerDirectory(), values.runtime);

// A build takes its name only once it has passed, and by rename, since the old one can be running.
const candidate = `${EXECUTABLE}-${Deno.pid}`;
Deno.mkdirSync(dirname(EXECUTABLE), { recursive: true });
try {
  await buildExecutable(join(PROJECT, "main.ts"), candidate, { ...values, runtime });
  Deno.chmodSync(candidate, 0o755); // Deno leaves it writable by everyone.
  const { size } = Deno.statSync(candidate);
  if (values.static && size > MAX_STATIC_BYTES) {
    throw new Error(`the static executable has ${size} bytes, and may have ${MAX_STATIC_BYTES}`);
  }
  if (target === Deno.build.target) await tryEdits(() => [candidate]);
  else console.error(`An executable for ${target} cannot be tried on this machine.`);
  Deno.renameSync(candidate, EXECUTABLE);
  console.log(`Built ${EXECUTABLE} (${(size / 1e6).toFixed(1)} MB)`);
} finally {
  rmSync(candidate, { force: true });
}
