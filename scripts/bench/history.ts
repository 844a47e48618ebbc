import { join } from "node:path";
import { RING_FILES } from "../../lib/history/place.ts";
import { openWorkspace } from "../../lib/mod.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { MIB } from "../../lib/text/limits.ts";
import { EXECUTABLE } from "../run.ts";
import { formatCost, printRow, race } from "./timing.ts";
import { workload } from "./workloads.ts";

const EDITS = 10_000;
/** With its records, each edit takes just under a 10,000th of the store. */
const FILE_BYTES = 24_100;

/** A small edit with an empty store, and with one that is nearly full. */
export function benchHistory(runs: number): Promise<void> {
  const filler = "x".repeat(FILE_BYTES);
  return inTree({ "tree/log.txt": `edit 0\n${filler}\n` }, async (scratch) => {
    const store = join(scratch, "store");
    const workspace = openWorkspace({ root: join(scratch, "tree"), history: store });
    for (let edit = 1; edit <= EDITS; edit++) {
      const result = await workspace.edit(`in log.txt\ntype "edit ${edit - 1}" "edit ${edit}"\n`);
      if (!result.succeeded) throw new Error(result.text);
    }
    const [a, b] = RING_FILES.edits.map((name) => Deno.statSync(join(store, name)).size);

    const { files, expected, script: input } = workload("txt", 1, 300, 3);
    const job = { command: [EXECUTABLE], files, expected, input };
    const costs = await race([job, { ...job, env: { HPATCH_STATE_DIR: store } }], runs);
    printRow("", ["empty store", `${((a + b) / MIB).toFixed(0)} MiB`, "ratio"]);
    printRow("text, 300 lines", [...costs.map(formatCost), (costs[1].ms / costs[0].ms).toFixed(2)]);
  });
}
