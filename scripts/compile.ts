// Builds dist/hpatch and tries it. Options: --static, --target TRIPLE, --runtime PATH_OF_DENO_1_41.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildProduct, LICENSES } from "./build/product.ts";
import { callerDirectory } from "./run.ts";

const { values } = parseArgs({
  options: { static: { type: "boolean" }, target: { type: "string" }, runtime: { type: "string" } },
});
const runtime = values.runtime && resolve(callerDirectory(), values.runtime);
const unlicensed = await buildProduct({ ...values, runtime });
for (const name of unlicensed) console.error(`Found no licence of ${name} to put in ${LICENSES}.`);
