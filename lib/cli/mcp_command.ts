import { serve } from "../mcp/server.ts";
import type { Call } from "./call.ts";
import { EXIT } from "./exit.ts";

export async function mcpCommand(call: Call, version: string): Promise<number> {
  const { args, process } = call;
  args.limitOperands(0);
  // No reply could tell a client that has cancelled a call which part of it was done.
  const workspace = call.openWorkspace({ session: call.options.session ?? true }, {
    finishesOnceBegun: true,
  });
  // A bad root is better told at the start than at every call.
  await workspace.check();
  const write = (line: string) => call.write(process.stdout, line);
  await serve(process.stdin.readable, write, {
    workspace,
    version,
    signal: process.deferSignals(),
  });
  return EXIT.done;
}
