import manifest from "../../deno.json" with { type: "json" };
import { RequestError } from "../fs/request_error.ts";
import { Arguments } from "./arguments.ts";
import { editCommand } from "./edit_command.ts";
import { EXIT, UsageError } from "./exit.ts";
import { restrictSandbox } from "./process.ts";
import { complain, deliver } from "./streams.ts";

/** Runs one command line, and gives its exit status. */
export async function main(argv: string[]): Promise<number> {
  try {
    return await dispatch(new Arguments(argv));
  } catch (error) {
    if (error instanceof UsageError) {
      complain(`${error.message}; see hpatch --help`);
      return EXIT.usage;
    }
    if (error instanceof RequestError) {
      complain(error.message);
      return EXIT.refused;
    }
    complain(`internal error: ${error}; the state of the files was not verified`);
    return EXIT.inspect;
  }
}

async function dispatch(args: Arguments): Promise<number> {
  const { version } = manifest;
  if (args.has("help")) return deliver((await import("./help.ts")).helpFor(args.command));
  if (args.has("version")) return deliver(`hpatch ${version} (Deno ${Deno.version.deno})\n`);
  restrictSandbox(args);
  switch (args.command) {
    case "edit":
    case "recover":
      return await editCommand(args);
    case "read":
      return await (await import("./search_commands.ts")).readCommand(args);
    case "grep":
      return await (await import("./search_commands.ts")).grepCommand(args);
    case "mcp":
      return await (await import("./mcp_command.ts")).mcpCommand(args, version);
    case "guide": {
      args.limitOperands(0);
      const { GRAMMAR, GUIDE } = await import("../engine/guide.ts");
      return deliver(args.has("grammar") ? GRAMMAR : GUIDE);
    }
  }
}
