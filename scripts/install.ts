// Builds hpatch, and puts it and its other names in PREFIX/bin. Options: --prefix DIR, by default
// ~/.local; --static and --runtime, as for compile.ts.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ALIASES, COMMANDS, WRAPPERS } from "./build/commands.ts";
import { buildProduct } from "./build/product.ts";
import { callerDirectory, capture, EXECUTABLE } from "./run.ts";

const { values } = parseArgs({
  options: { prefix: { type: "string" }, static: { type: "boolean" }, runtime: { type: "string" } },
});
const bin = resolve(callerDirectory(), values.prefix ?? join(homedir(), ".local"), "bin");
const runtime = values.runtime && resolve(callerDirectory(), values.runtime);

/** A name appears only once it works, and by rename, since the old one can be running. */
async function install(name: string, create: (path: string) => void): Promise<void> {
  const trial = join(bin, `.${name}.${Deno.pid}`);
  create(trial);
  const { code, stderr } = await capture(trial, ["--version"]);
  if (code === 0) return Deno.renameSync(trial, join(bin, name));
  Deno.removeSync(trial);
  throw new Error(`${name} does not run: ${stderr}`);
}

await buildProduct({ static: values.static, runtime });
Deno.mkdirSync(bin, { recursive: true });
await install("hpatch", (path) => Deno.copyFileSync(EXECUTABLE, path));
for (const name of ALIASES) await install(name, (path) => Deno.symlinkSync("hpatch", path));
for (const [name, script] of Object.entries(WRAPPERS)) {
  await install(name, (path) => Deno.writeTextFileSync(path, script, { mode: 0o755 }));
}
console.log(`Installed ${COMMANDS.join(", ")} in ${bin}`);
