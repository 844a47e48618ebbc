import type { Arguments } from "./arguments.ts";

/** From here on SIGINT and SIGTERM only ask to stop, so that neither can cut a commit short. */
export function deferSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(name, () => controller.abort());
  }
  return controller.signal;
}

/** Has Deno's sandbox see to it that a run which is not meant to write cannot. */
export function restrictSandbox(args: Arguments): void {
  const edits = ["edit", "recover", "mcp"].includes(args.command) &&
    !args.has("translate") && !args.has("dry-run");
  if (!edits && !args.has("session")) Deno.permissions.revokeSync({ name: "write" });
}
