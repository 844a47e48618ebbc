import { cpSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ASSETS } from "../../lib/languages/languages.ts";
import { BUNDLED_ASSETS, locateAsset } from "../../wasm/load.ts";
import { PROJECT, run } from "../run.ts";

/**
 * Each dynamic import becomes a chunk of its own, with the assets beside them. Returns the path of
 * every file that went in.
 */
export async function bundle(
  entry: string,
  directory: string,
  extraFlags: string[] = [],
): Promise<string[]> {
  const flags = ["--quiet", "--code-splitting", "--sourcemap=external", "--outdir", directory];
  // One at a time, so that each lands at the top of the directory and splits no chunk of another.
  for (const start of [entry, ...workerEntries()]) {
    await run(Deno.execPath(), ["bundle", ...flags, ...extraFlags, start], { cwd: PROJECT });
  }
  const inputs = takeSourceMaps(directory);
  for (const asset of ASSETS) {
    const source = fileURLToPath(locateAsset(asset));
    cpSync(source, join(directory, BUNDLED_ASSETS, asset));
    inputs.push(source);
  }
  return inputs;
}

/** The files that a thread starts from. See lib/deadline. */
export function workerEntries(directory = join(PROJECT, "lib")): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((name) => /_worker\.[jt]s$/.test(name)).map((name) => join(directory, name));
}

/** The maps are made only for their lists of sources, and are removed. */
function takeSourceMaps(directory: string): string[] {
  const maps = [...Deno.readDirSync(directory)].filter(({ name }) => name.endsWith(".map"));
  return maps.flatMap(({ name }) => {
    const path = join(directory, name);
    const { sources }: { sources: string[] } = JSON.parse(Deno.readTextFileSync(path));
    Deno.removeSync(path);
    return sources.map((source) => resolve(directory, source));
  });
}
