import type { Scope } from "../mcp/scope.ts";
import { serve } from "../mcp/server.ts";
import { ScriptSession } from "../session/script_session.ts";
import type { Call } from "./call.ts";
import { EXIT } from "./exit.ts";

export async function mcpCommand(call: Call, version: string): Promise<number> {
  const { args, process } = call;
  args.limitOperands(0);
  const { root = ".", permissions = {}, session: file } = call.options;
  // A bad root is better told at the start than at every call.
  await call.openWorkspace().check();
  const session = ScriptSession.shared();
  const open = ({ limits, ...place }: Scope) =>
    // No reply could tell a client that has cancelled a call which part of it was done.
    call.openWorkspace({ ...place, session: file ?? true }, {
      limits,
      session,
      finishesOnceBegun: true,
    });
  await serve(process.stdin.readable, (line) => call.write(process.stdout, line), {
    setup: {
      root,
      isRootFixed: args.has("root"),
      permissions,
      environment: process.environment,
      startedAt: Date.now(),
    },
    open,
    isBrief: args.has("agent"),
    version,
    signal: process.deferSignals(),
  });
  return EXIT.done;
}
