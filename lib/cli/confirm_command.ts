import { RequestError } from "../fs/request_error.ts";
import { joinLines } from "../text/escape.ts";
import { decode, withoutBom } from "../text/utf8.ts";
import type { Call } from "./call.ts";
import { EXIT, UsageError } from "./exit.ts";

/** Takes what `--translate` printed on standard error as word that its patch was applied. */
export async function confirmCommand(call: Call): Promise<number> {
  const { args, process } = call;
  args.limitOperands(0);
  if (!args.has("session")) throw new UsageError("confirm needs --session FILE");
  if (process.stdin.isTerminal()) throw new UsageError("pipe in the report of the translation");
  const printed = withoutBom(decode(call.readInput()) ?? "").replaceAll("\r\n", "\n");
  // Notes share the report's stream, and a shell's `$(…)` drops the final line break.
  const lines = printed.split("\n").filter((line) => line && !line.startsWith("hpatch: note: "));
  if (await call.openWorkspace().confirm(joinLines(lines))) return EXIT.done;
  throw new RequestError(
    "nothing was confirmed: the input is not the report of a translation that waits in this " +
      "session and root",
  );
}
