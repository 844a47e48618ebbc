// Makes an executable of a program, with this Deno or, where that cannot, with Deno 1.41.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ASSETS } from "../lib/languages/assets.ts";
import { BUNDLED_ASSETS, locateAsset } from "../wasm/load.ts";
import { capture, PROJECT, run, SANDBOX } from "./run.ts";

const OLD_VERSION = "1.41.0";
const V8_FLAGS = [
  // A grep pattern that backtracks without end is handed to V8's linear-time engine.
  "--enable-experimental-regexp-engine-on-excessive-backtracks",
  // A run is short, and with this much room a small one never collects garbage.
  "--min-semi-space-size=16",
  // The default heap is too small for the worst inputs within the limits, and V8 would abort.
  "--max-old-space-size=16384",
  // With that much room, a server would let its garbage pile up.
  "--heap-growing-percent=50",
];
// A file uses few of a parser's functions, and only those need validating. Newer V8s lack the flag.
const OLD_V8_FLAGS = [...V8_FLAGS, "--wasm-lazy-validation"];

export interface BuildOptions {
  /** A target triple for `deno compile`. */
  target?: string;
  /** The path of a Deno 1.41 to build on. */
  runtime?: string;
}

export async function buildExecutable(
  entry: string,
  output: string,
  { target, runtime }: BuildOptions = {},
): Promise<void> {
  const scratch = await Deno.makeTempDir({ prefix: "hpatch-build-" });
  try {
    const app = join(scratch, "node_modules/app");
    await bundle(entry, app);
    const flags = [...SANDBOX, "--no-check", "--output", output];
    if (!runtime && await compileWithThisDeno(app, flags, target)) return;
    if (target && target !== Deno.build.target) {
      throw new Error(`Deno ${OLD_VERSION} can only build for this machine, not for ${target}`);
    }
    await compileWithOldDeno(runtime ?? await fetchOldDeno(), scratch, flags);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

/** Each dynamic import becomes a chunk of its own, with the assets beside them. */
async function bundle(entry: string, directory: string): Promise<void> {
  const flags = ["--quiet", "--code-splitting", "--minify", "--outdir", directory];
  await run(Deno.execPath(), ["bundle", ...flags, entry], { cwd: PROJECT });
  for (const asset of ASSETS) cpSync(locateAsset(asset), join(directory, BUNDLED_ASSETS, asset));
}

/** Returns false if Deno could not download the runtime that it embeds. */
async function compileWithThisDeno(
  app: string,
  flags: string[],
  target?: string,
): Promise<boolean> {
  // Outside node_modules, which Deno 2 would take for a package to resolve.
  const cwd = join(app, "../../plain");
  cpSync(app, cwd, { recursive: true });
  const args = [
    "compile",
    "--no-config",
    `--v8-flags=${V8_FLAGS}`,
    ...flags,
    `--include=${BUNDLED_ASSETS}`,
    ...target ? ["--target", target] : [],
  ];
  const { code, stderr } = await capture(Deno.execPath(), [...args, "main.js"], "", { cwd });
  if (code === 0) return true;
  if (!/denort|download/i.test(stderr)) throw new Error(stderr);
  console.error(
    `Deno ${Deno.version.deno} could not download its runtime; building on Deno ${OLD_VERSION}.`,
  );
  return false;
}

// The first line only tells the compiler what to embed. Were the import resolved from a file, any
// package.json above the run-time temporary directory could break it or redirect it. A data URL
// has no directory, and is put together at run time so that the compiler leaves it alone.
const OLD_ENTRY = `() => import("app");
const scheme = "data:text/javascript,";
await import(scheme + "import 'app'");
`;

/** This version embeds no plain files, but does embed all of a package in node_modules. */
async function compileWithOldDeno(deno: string, cwd: string, flags: string[]): Promise<void> {
  const write = (name: string, text: string) => Deno.writeTextFileSync(join(cwd, name), text);
  const app = { name: "app", version: "1.0.0", type: "module", main: "main.js" };
  write("node_modules/app/package.json", JSON.stringify(app));
  write("package.json", JSON.stringify({ dependencies: { app: "*" } }));
  write("entry.js", OLD_ENTRY);
  // File locks and fsync were not yet stable in this version.
  const unstable = ["--unstable-byonm", "--unstable-fs"];
  const args = ["compile", "--quiet", ...unstable, `--v8-flags=${OLD_V8_FLAGS}`, ...flags];
  await run(deno, [...args, "entry.js"], { cwd, env: { DENORT_BIN: deno } });
}

async function fetchOldDeno(): Promise<string> {
  const cache = Deno.env.get("XDG_CACHE_HOME") ?? join(Deno.env.get("HOME")!, ".cache");
  const prefix = join(cache, `hpatch/deno-${OLD_VERSION}`);
  const deno = join(prefix, "bin/deno");
  if (existsSync(deno)) return deno;
  try {
    await run("micromamba", [
      "create",
      "-qy",
      "-p",
      prefix,
      "-c",
      "conda-forge",
      `deno=${OLD_VERSION}`,
    ]);
  } catch (cause) {
    throw new Error(`install micromamba, or pass --runtime with a Deno ${OLD_VERSION}`, { cause });
  }
  return deno;
}
