import { row } from "../../lib/testing/inputs.ts";
import { withServer } from "../../lib/testing/mcp_client.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { EXECUTABLE } from "../run.ts";
import { residentMb } from "./memory.ts";
import { formatCost, median, printRow, race } from "./timing.ts";
import { type Kind, sampleLines, workload } from "./workloads.ts";

const EDITS = 4000;
const BATCH = 1000;
const COMMENTS = { txt: "#", py: "#", go: "//" } satisfies Partial<Record<Kind, string>>;

/** The round trip of a warm edit, and the server's resident memory, as the edits add up. */
export async function benchMcp(runs: number, peer?: string): Promise<void> {
  for (const [kind, comment] of Object.entries(COMMENTS)) {
    const name = `depot.${kind}`;
    const stamp = (edit: number) => `${comment} edit ${edit}`;
    const files = { [name]: joinLines([stamp(0), ...sampleLines(kind as Kind, 300)]) };
    await inTree(files, (root) =>
      withServer([EXECUTABLE, "mcp"], root, async ({ call, pid }) => {
        const cells: string[] = [];
        let times: number[] = [];
        for (let edit = 1; edit <= EDITS; edit++) {
          const input = `in ${name}\ntype ${row(1, stamp(edit - 1))} "${stamp(edit)}"\n`;
          const start = performance.now();
          const { text, isError } = await call("edit", { input });
          if (isError) throw new Error(text);
          if (times.push(performance.now() - start) < BATCH) continue;
          cells.push(`${median(times).toFixed(2)} ms ${await residentMb(pid)} MB`);
          times = [];
        }
        printRow(`${kind}, each ${BATCH} edits`, cells);
      }));
  }
  if (!peer) return;
  const { files, patch } = workload("txt", 1, 300, 1);
  const costs = await race([{ command: [peer], files, input: patch }], runs);
  printRow("one run of apply_patch", costs.map(formatCost));
}
