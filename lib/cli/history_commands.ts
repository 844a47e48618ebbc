import type { Call } from "./call.ts";
import { UsageError } from "./exit.ts";

export function undoCommand(_call: Call): Promise<number> {
  throw new UsageError("this build has no history");
}
export const logCommand = undoCommand;
