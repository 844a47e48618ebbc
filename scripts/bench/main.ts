// Times dist/hpatch. Arguments: any of speed, growth and mcp; by default all three.
// Options: --apply-patch PATH_OF_OPENAIS_TOOL, --runs N. Needs GNU time for peak memory.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { callerDirectory } from "../run.ts";
import { benchGrowth } from "./growth.ts";
import { benchMcp } from "./mcp.ts";
import { benchSpeed } from "./speed.ts";

const { values, positionals } = parseArgs({
  options: { "apply-patch": { type: "string" }, runs: { type: "string", default: "15" } },
  allowPositionals: true,
});
const peer = values["apply-patch"] && resolve(callerDirectory(), values["apply-patch"]);
const runs = Number(values.runs);

const PARTS: Record<string, () => Promise<void>> = {
  speed: () => benchSpeed(runs, peer),
  growth: benchGrowth,
  mcp: () => benchMcp(runs, peer),
};
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`choose among ${Object.keys(PARTS).join(", ")}`);
  console.log(`\n${name}`);
  await PARTS[name]();
}
