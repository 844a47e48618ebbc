// The command. `main` parses the `Arguments`, and hands a `Call` to one subcommand, which asks a
// workspace and prints its answer. All that they need of the system is in a `Process`.
import manifest from "../../deno.json" with { type: "json" };
import { RequestError } from "../fs/request_error.ts";
import { encodingOf, unknownEncoding } from "../text/encoding.ts";
import { Arguments } from "./arguments.ts";
import { Call } from "./call.ts";
import type { Command } from "./commands.ts";
import { editCommand } from "./edit_command.ts";
import { EXIT, UsageError } from "./exit.ts";
import { type Process, thisProcess } from "./process.ts";
import { Streams } from "./streams.ts";

const COMMANDS: Record<Command, (call: Call) => Promise<number>> = {
  edit: editCommand,
  recover: editCommand,
  read: async (call) => (await import("./search_commands.ts")).readCommand(call),
  grep: async (call) => (await import("./search_commands.ts")).grepCommand(call),
  outline: async (call) => (await import("./search_commands.ts")).outlineCommand(call),
  undo: async (call) => (await import("./history_commands.ts")).undoCommand(call),
  redo: async (call) => (await import("./history_commands.ts")).undoCommand(call),
  log: async (call) => (await import("./history_commands.ts")).logCommand(call),
  confirm: async (call) => (await import("./confirm_command.ts")).confirmCommand(call),
  init: async (call) => (await import("./init_command.ts")).initCommand(call),
  route: async (call) => (await import("./route_command.ts")).routeCommand(call),
  mcp: async (call) => (await import("./mcp_command.ts")).mcpCommand(call, manifest.version),
  guide: async (call) => {
    call.args.limitOperands(0);
    const { GRAMMAR, GUIDE } = await import("../engine/guide.ts");
    return call.deliver(call.args.has("grammar") ? GRAMMAR : GUIDE);
  },
};

/** Runs one command line, and gives its exit status. */
export async function main(argv: string[], process: Process = thisProcess): Promise<number> {
  const streams = new Streams(process);
  try {
    return await dispatch(argv, process);
  } catch (error) {
    if (error instanceof UsageError) {
      streams.complain(`${error.message}; see hpatch --help`);
      return EXIT.usage;
    }
    if (error instanceof RequestError) {
      streams.complain(error.message);
      return EXIT.refused;
    }
    streams.complain(`internal error: ${error}; the state of the files was not verified`);
    return EXIT.inspect;
  }
}

async function dispatch(argv: string[], process: Process): Promise<number> {
  const args = Arguments.parse(argv, process.environment("HPATCH_OPTIONS"));
  const call = new Call(args, process);
  if (args.has("help")) return call.deliver((await import("./help.ts")).helpFor(args.command));
  if (args.has("version")) {
    return call.deliver(`hpatch ${manifest.version} (Deno ${Deno.version.deno})\n`);
  }
  const label = args.value("encoding");
  if (label !== undefined && !await encodingOf(label)) throw new UsageError(unknownEncoding(label));
  call.restrictSandbox();
  try {
    return await COMMANDS[args.command](call);
  } finally {
    call.close();
  }
}
