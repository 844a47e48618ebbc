import { serve } from "../mcp/server.ts";
import { openWorkTree } from "../search/read.ts";
import { SessionFile } from "../session/session_file.ts";
import type { Arguments } from "./arguments.ts";
import { EXIT } from "./exit.ts";
import { deferSignals } from "./process.ts";
import { write } from "./streams.ts";

export async function mcpCommand(args: Arguments, version: string): Promise<number> {
  args.limitOperands(0);
  // A bad root is better told at the start than at every call.
  openWorkTree(args.runOptions);
  const path = args.value("session");
  await serve(Deno.stdin.readable, (line) => write(Deno.stdout, line), {
    ...args.runOptions,
    version,
    sessionFile: path ? new SessionFile(path) : undefined,
    signal: deferSignals(),
  });
  return EXIT.done;
}
