import type { Call } from "./call.ts";
import { UsageError } from "./exit.ts";

export function initCommand(_call: Call): Promise<number> {
  throw new UsageError("this build has no init");
}
