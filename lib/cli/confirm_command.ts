import { RequestError } from "../fs/request_error.ts";
import { splitLines } from "../text/document.ts";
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
  const printed = splitLines(withoutBom(decode(call.readInput()) ?? ""));
  // Notes share the report's stream, and a report has no blank line.
  const lines = printed.filter((line) => line.trim() && !line.startsWith("hpatch: note: "));
  if (await call.openWorkspace().confirm(joinLines(lines))) return EXIT.done;
  throw new RequestError(
    "nothing was confirmed: the input is not the report of a translation that waits in this " +
      "session and root",
  );
}
