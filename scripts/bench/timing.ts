import { inTree, isolatedIn, readTree, type Tree } from "../../lib/testing/tree.ts";
import { capture } from "../run.ts";

export interface Job {
  command: string[];
  files: Tree;
  input: string;
  /** Added to an environment that has an empty store. */
  env?: Record<string, string>;
  /** The exit status and the tree that the run must leave. */
  code?: number;
  expected?: Tree;
}

export interface Cost {
  ms: number;
  mb: number;
  /** The length of all that was printed. */
  printed: number;
}

/** Runs the jobs in turn, so that a slow spell hits them all. Gives median time and peak memory. */
export async function race(jobs: readonly Job[], runs: number): Promise<Cost[]> {
  const costs = jobs.map((): Cost[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [i, job] of jobs.entries()) costs[i].push(await runOnce(job));
  }
  return costs.map((own) => ({
    ...own[0],
    ms: median(own.map(({ ms }) => ms)),
    mb: Math.max(...own.map(({ mb }) => mb)),
  }));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function formatCost({ ms, mb }: Cost): string {
  return `${ms.toFixed(0)} ms ${mb.toFixed(0).padStart(4)} MB`;
}

export function printRow(label: string, cells: readonly string[]): void {
  console.log(label.padEnd(28) + cells.map((cell) => cell.padStart(18)).join(""));
}

function runOnce({ command, files, input, env, code = 0, expected = {} }: Job): Promise<Cost> {
  return inTree(files, async (cwd) => {
    const start = performance.now();
    const result = await capture("time", ["-qf", "%M", ...command], input, {
      cwd,
      env: { ...isolatedIn(cwd), ...env },
    });
    const ms = performance.now() - start;
    const tree = readTree(cwd);
    if (result.code !== code || Object.keys(expected).some((key) => tree[key] !== expected[key])) {
      throw new Error(`${command[0]} went wrong: ${result.stderr.slice(0, 500)}`);
    }
    const kilobytes = Number(result.stderr.trimEnd().split("\n").at(-1));
    return { ms, mb: kilobytes / 1024, printed: result.stdout.length + result.stderr.length };
  });
}
