// Times dist/hpatch. Arguments: the names of parts; by default all of them.
// Options: --apply-patch PATH_OF_OPENAIS_TOOL, --release PATH_OF_AN_EARLIER_HPATCH, --runs N.
// Needs GNU time for peak memory.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { callerDirectory } from "../run.ts";
import { benchGrep } from "./grep.ts";
import { benchGrowth } from "./growth.ts";
import { benchHistory } from "./history.ts";
import { benchMcp } from "./mcp.ts";
import { benchRouter } from "./router.ts";
import { benchSpeed } from "./speed.ts";
import { benchSyntax } from "./syntax.ts";
import { benchTokens } from "./tokens.ts";

const { values, positionals } = parseArgs({
  options: {
    "apply-patch": { type: "string" },
    release: { type: "string" },
    runs: { type: "string", default: "15" },
  },
  allowPositionals: true,
});
const [applyPatch, release] = [values["apply-patch"], values.release]
  .map((path) => path && resolve(callerDirectory(), path));
const runs = Number(values.runs);

const PARTS: Record<string, () => Promise<void>> = {
  tokens: benchTokens,
  speed: () => benchSpeed(runs, { release, applyPatch }),
  grep: () => benchGrep(runs),
  router: benchRouter,
  growth: benchGrowth,
  syntax: benchSyntax,
  mcp: () => benchMcp(runs, applyPatch),
  history: () => benchHistory(runs),
};
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`choose among ${Object.keys(PARTS).join(", ")}`);
  console.log(`\n${name}`);
  await PARTS[name]();
}
