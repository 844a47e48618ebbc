import { join } from "node:path";
import { inTree } from "../../lib/testing/tree.ts";
import { buildExecutable } from "../executable.ts";
import { EXECUTABLE } from "../run.ts";
import { formatCost, type Job, printRow, race } from "./timing.ts";
import { workload } from "./workloads.ts";

const WORKLOADS: Record<string, Parameters<typeof workload>> = {
  "text, 300 lines": ["txt", 1, 300, 3],
  "Python, 500 lines": ["py", 1, 500, 3],
  "TypeScript, 500 lines": ["ts", 1, 500, 3],
  "Go, 500 lines": ["go", 1, 500, 3],
  "text, 10,000 lines": ["txt", 1, 10_000, 100],
  "text, 100,000 lines": ["txt", 1, 100_000, 1000],
  "text, 500 files": ["txt", 500, 300, 2],
};

/** Executables to compare with. */
export interface Peers {
  /** An earlier hpatch, which is given the scripts. */
  release?: string;
  applyPatch?: string;
}

/** Whole runs of each dialect, beside an executable that does nothing, and the peers. */
export function benchSpeed(runs: number, { release, applyPatch }: Peers): Promise<void> {
  return inTree({ "main.ts": "" }, async (scratch) => {
    const empty = join(scratch, "empty");
    await buildExecutable(join(scratch, "main.ts"), empty);
    printRow("", [
      "script",
      "patch",
      "empty",
      ...release ? ["release"] : [],
      ...applyPatch ? ["apply_patch"] : [],
    ]);
    for (const [name, shape] of Object.entries(WORKLOADS)) {
      const { files, expected, script, patch } = workload(...shape);
      const jobs: Job[] = [
        { command: [EXECUTABLE], files, expected, input: script },
        { command: [EXECUTABLE], files, expected, input: patch },
        { command: [empty], files: {}, input: "" },
        ...release ? [{ command: [release], files, expected, input: script }] : [],
        ...applyPatch ? [{ command: [applyPatch], files, expected, input: patch }] : [],
      ];
      printRow(name, (await race(jobs, runs)).map(formatCost));
    }
  });
}
