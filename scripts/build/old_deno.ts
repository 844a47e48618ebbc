// Builds on Deno 1.41, the last version that can serve as the runtime of its own executables.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { installFromCondaForge, run } from "../run.ts";
import { Elf, isAmd64Elf } from "./elf.ts";

export const OLD_VERSION = "1.41.0";

// The first line only tells the compiler what to embed. Were the import resolved from a file, any
// package.json above the run-time temporary directory could break it or redirect it. A data URL
// has no directory, and is put together at run time so that the compiler leaves it alone.
const ENTRY = `() => import("app");
const scheme = "data:text/javascript,";
await import(scheme + "import 'app'");
`;

/** The path of conda-forge's build, which is installed in the user's cache on first use. */
export async function fetchOldDeno(): Promise<string> {
  const cache = Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache");
  const prefix = join(cache, `hpatch/deno-${OLD_VERSION}`);
  const deno = join(prefix, "bin/deno");
  if (existsSync(deno)) return deno;
  try {
    await installFromCondaForge(prefix, [`deno=${OLD_VERSION}`]);
  } catch (cause) {
    throw new Error(`install micromamba, or pass --runtime with a Deno ${OLD_VERSION}`, { cause });
  }
  return deno;
}

/** Writes a copy of `deno` that is smaller, safer and quicker to start, where we know how. */
export function writeRuntime(deno: string, output: string): void {
  const bytes = Deno.readFileSync(deno);
  if (!isAmd64Elf(bytes)) return Deno.writeFileSync(output, bytes, { mode: 0o755 });
  const elf = new Elf(bytes);
  elf.strip();
  elf.removeLibraryPath();
  elf.fixAddress();
  Deno.writeFileSync(output, elf.bytes, { mode: 0o755 });
}

/**
 * Appends the bundle in `project`/node_modules/app to `runtime`. This version embeds no plain files,
 * but does embed all of a package.
 */
export async function compileWithOldDeno(
  { deno, runtime, project }: { deno: string; runtime: string; project: string },
  flags: string[],
): Promise<void> {
  const write = (name: string, text: string) => Deno.writeTextFileSync(join(project, name), text);
  const app = { name: "app", version: "1.0.0", type: "module", main: "main.js" };
  write("node_modules/app/package.json", JSON.stringify(app));
  write("package.json", JSON.stringify({ dependencies: { app: "*" } }));
  write("entry.js", ENTRY);
  // File locks and fsync were not yet stable in this version.
  const args = ["compile", "--quiet", "--unstable-byonm", "--unstable-fs", ...flags, "entry.js"];
  await run(deno, args, { cwd: project, env: { DENORT_BIN: runtime } });
}
