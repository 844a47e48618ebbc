// Real code for the measurements, from pinned packages. It is fetched once, into the user's cache.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { capture, installFromCondaForge, run } from "../run.ts";
import { type Sample, samplesIn } from "./samples.ts";

const NPM_PACKAGES = [
  "@blueprintjs/core@6.20.0",
  "@wordpress/block-library@11.1.0",
  "edge-js@26.1.0",
  "effect@4.2.1",
  "eslint@10.17.0",
  "nodegit@0.27.0",
  "ra-core@5.15.7",
  "ra-ui-materialui@5.15.7",
  "react-native@0.63.5",
  "react-native@0.89.1",
  "react-native-windows@0.57.2",
  "rxjs@7.8.2",
  "three@0.188.0",
];
const CONDA_ENVIRONMENTS = {
  python: ["python=3.14.8", "pyyaml=6.0.3"],
  ruby: ["ruby=4.0.6"],
  rust: ["--no-deps", "rust-src=1.96.0"],
};

const CACHE = Deno.env.get("XDG_CACHE_HOME") ?? join(Deno.env.get("HOME")!, ".cache");
export const CORPUS = join(CACHE, "hpatch/corpus");
export const PYTHON = join(CORPUS, "conda/python/bin/python3");

/** Build products, and the folders in which packages keep files that are broken on purpose. */
const LEFT_OUT = /(^|\/)(dist|build|build-\w+|esm|cjs|tests?|testdata|fixtures|__\w+__)\//;
const MAX_SAMPLE_LENGTH = 1_000_000;

export function fetchCorpus(): Promise<void> {
  return fetchPackages(CORPUS, NPM_PACKAGES, CONDA_ENVIRONMENTS);
}

/** Puts each package in `corpus`/npm, and each environment in `corpus`/conda, unless it is there. */
export async function fetchPackages(
  corpus: string,
  npm: readonly string[],
  conda: Record<string, string[]>,
): Promise<void> {
  for (const name of npm) {
    await fetchOnce(join(corpus, "npm", name), async (folder) => {
      await Deno.mkdir(folder, { recursive: true });
      const archive =
        (await capture("npm", ["pack", "--silent", name], "", { cwd: folder })).stdout;
      await run("tar", ["xzf", archive.trim(), "--strip-components=1"], { cwd: folder });
    });
  }
  for (const [name, packages] of Object.entries(conda)) {
    await fetchOnce(
      join(corpus, "conda", name),
      (folder) => installFromCondaForge(folder, packages),
    );
  }
}

/** The files that have one of these extensions, without repeats. */
export function corpusFiles(extensions: readonly string[]): Sample[] {
  const wanted = new RegExp(
    `^(?!.*${LEFT_OUT.source}).*(${extensions.map((e) => `\\${e}`).join("|")})$`,
  );
  const byText = new Map(samplesIn(CORPUS, wanted).map((sample) => [sample.document.text, sample]));
  return [...byText.values()].filter(({ document }) => document.text.length <= MAX_SAMPLE_LENGTH);
}

async function fetchOnce(folder: string, fetch: (folder: string) => Promise<void>): Promise<void> {
  const receipt = `${folder}.fetched`;
  if (existsSync(receipt)) return;
  await Deno.mkdir(dirname(folder), { recursive: true });
  await fetch(folder);
  await Deno.writeTextFile(receipt, "");
}
