import { main } from "./lib/cli/main.ts";
import { surviveLargeWrites } from "./lib/cli/process.ts";

surviveLargeWrites();
Deno.exit(await main(Deno.args));
