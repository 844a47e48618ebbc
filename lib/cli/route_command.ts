import type { Call } from "./call.ts";
import { UsageError } from "./exit.ts";

export function routeCommand(_call: Call): Promise<number> {
  throw new UsageError("this build has no route");
}
