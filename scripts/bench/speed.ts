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

/** Whole runs of each dialect, beside an executable that does nothing, and OpenAI's tool. */
export function benchSpeed(runs: number, peer?: string): Promise<void> {
  return inTree({ "main.ts": "" }, async (scratch) => {
    const empty = join(scratch, "empty");
    await buildExecutable(join(scratch, "main.ts"), empty);
    printRow("", ["script", "patch", "empty", ...peer ? ["apply_patch"] : []]);
    for (const [name, shape] of Object.entries(WORKLOADS)) {
      const { files, expected, script, patch } = workload(...shape);
      const jobs: Job[] = [
        { command: [EXECUTABLE], files, expected, input: script },
        { command: [EXECUTABLE], files, expected, input: patch },
        { command: [empty], files: {}, input: "" },
        ...peer ? [{ command: [peer], files, expected, input: patch }] : [],
      ];
      printRow(name, (await race(jobs, runs)).map(formatCost));
    }
  });
}
