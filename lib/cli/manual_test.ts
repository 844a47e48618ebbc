// Runs the `console` blocks of each page, in order, in one scratch directory.
import assert from "node:assert/strict";
import { join } from "node:path";
import { capture, PROJECT } from "../../scripts/run.ts";
import { HAS_GIT, PROGRAM, PROGRAM_ARGS } from "../testing/command.ts";
import { inTree, isolatedIn } from "../testing/tree.ts";

const PAGES = [
  "README.md",
  ...Array.from(Deno.readDirSync(join(PROJECT, "docs")), (f) => `docs/${f.name}`),
];
const STEP = /^\$ (.*<<'END'\n[^]*?\nEND|.*)\n((?:(?!\$ |```).*\n)*)/gm;
const words = [PROGRAM, ...PROGRAM_ARGS].map((word) => `'${word}'`).join(" ");
const PRELUDE = `exec 2>&1; hpatch() { ${words} "$@"; }\n`;

for (const page of PAGES) {
  const path = join(PROJECT, page);
  const text = Deno.readTextFileSync(path);
  const steps = [...text.matchAll(STEP)];
  if (steps.length === 0) continue;
  const ignore = text.includes("$ git ") && !HAS_GIT;
  Deno.test(`${page} shows real output`, { ignore }, () =>
    inTree({}, async (cwd) => {
      const actual = [];
      for (const [, command] of steps) {
        const { stdout } = await capture("sh", ["-c", PRELUDE + command], "", {
          cwd,
          env: isolatedIn(cwd),
        });
        actual.push(`$ ${command}\n${stdout.replace(/ +$/gm, "")}`);
      }
      if (Deno.env.get("UPDATE_FIXTURES")) {
        Deno.writeTextFileSync(path, text.replace(STEP, () => actual.shift()));
      } else assert.deepEqual(actual, steps.map(([step]) => step));
    }));
}
