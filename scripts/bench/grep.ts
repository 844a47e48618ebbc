import { EXECUTABLE } from "../run.ts";
import { formatCost, printRow, race } from "./timing.ts";

const HEADERS = "/usr/include";
const SEARCHES = {
  "a rare literal": ["pthread_mutex_lock"],
  "a common literal": ["size_t"],
  "any case": ["-i", "mutex_lock"],
  "a pattern": [String.raw`\w+_lock\s*\(`],
};

/** Searches the system's C headers, beside ripgrep on one thread. */
export async function benchGrep(runs: number): Promise<void> {
  printRow("", ["hpatch", "rg -j1", "ratio"]);
  for (const [label, args] of Object.entries(SEARCHES)) {
    const commands = [
      [EXECUTABLE, "grep", "--root", HEADERS, ...args],
      ["rg", "-j1", "-n", ...args, HEADERS],
    ];
    const costs = await race(commands.map((command) => ({ command, files: {}, input: "" })), runs);
    printRow(label, [...costs.map(formatCost), (costs[0].ms / costs[1].ms).toFixed(1)]);
  }
}
