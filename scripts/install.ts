// Puts dist/hpatch and its other names in PREFIX/bin. Option: --prefix DIR, by default ~/.local.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { callerDirectory, capture, EXECUTABLE } from "./run.ts";

const { values } = parseArgs({ options: { prefix: { type: "string" } } });
const prefix = resolve(callerDirectory(), values.prefix ?? join(Deno.env.get("HOME")!, ".local"));
const bin = join(prefix, "bin");

/** A name appears only once it works, and by rename, since the old one can be running. */
async function install(name: string, create: (path: string) => void): Promise<void> {
  const trial = join(bin, `.${name}.${Deno.pid}`);
  create(trial);
  const { code, stderr } = await capture(trial, ["--version"]);
  if (code === 0) return Deno.renameSync(trial, join(bin, name));
  Deno.removeSync(trial);
  throw new Error(`${name} does not run: ${stderr}`);
}

// The executable cannot see the name that started it, so these two are scripts.
const wrapper = (subcommand: string) => (path: string) => {
  const script = `#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/hpatch" ${subcommand} "$@"\n`;
  Deno.writeTextFileSync(path, script, { mode: 0o755 });
};

Deno.mkdirSync(bin, { recursive: true });
await install("hpatch", (path) => Deno.copyFileSync(EXECUTABLE, path));
await install("apply_patch", (path) => Deno.symlinkSync("hpatch", path));
await install("hread", wrapper("read"));
await install("hgrep", wrapper("grep"));
console.log(`Installed hpatch, apply_patch, hread and hgrep in ${bin}`);
