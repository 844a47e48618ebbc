import { dialectOf } from "../engine/dialect.ts";
import { edit, type EditRequest, type EditResult, refusal, succeeded } from "../engine/edit.ts";
import { RequestError } from "../fs/request_error.ts";
import { decode } from "../text/utf8.ts";
import type { Arguments } from "./arguments.ts";
import { EXIT, UsageError } from "./exit.ts";
import { present, type View, VIEWS } from "./present.ts";
import { deferSignals } from "./process.ts";
import { readInput } from "./streams.ts";

/** Applies, previews or translates one input, or with `recover` mends the last one. */
export async function editCommand(args: Arguments): Promise<number> {
  args.limitOperands(1);
  const view = viewOf(args);
  const request: EditRequest = {
    ...args.runOptions,
    recover: args.command === "recover",
    translate: formatOf(args),
    keepChanges: view !== "model" && view !== "json",
  };
  if (request.recover && !args.has("session")) throw new UsageError("recover needs --session FILE");

  const result = await run(args, request);
  const isPrinted = await present(result, view, request.root);
  if (succeeded(result)) {
    // A commit stands even if its report is lost. A translation is nothing but its output.
    return isPrinted || !request.translate ? EXIT.done : EXIT.refused;
  }
  const isUntouched = result.dialect === "patch"
    ? result.tree === "unchanged"
    : result.affectedPaths.length === 0;
  return isUntouched ? EXIT.refused : EXIT.inspect;
}

async function run(args: Arguments, request: EditRequest): Promise<EditResult> {
  let dialect = "script";
  try {
    const source = readSource(args.operands[0]);
    const input = typeof source === "string" ? source : decode(source);
    dialect = dialectOf(input ?? new TextDecoder().decode(source as Uint8Array));
    if (input === undefined) throw new RequestError("the input is not valid UTF-8");
    if (input.trim() === "") throw new UsageError("the input is empty; give a script or a patch");
    if (dialect === "patch" && request.translate === "apply-patch") {
      throw new UsageError("the input is a patch already; add --format git, or use --dry-run");
    }
    const path = args.value("session");
    const file = path
      ? new (await import("../session/session_file.ts")).SessionFile(path)
      : undefined;
    const result = await edit(input, {
      ...request,
      session: file?.session,
      signal: deferSignals(),
    });
    return { ...result, notes: [...result.notes, ...file?.save() ?? []] };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return refusal(error.message, dialect);
  }
}

/** The operand is the input itself if it has several lines, as `apply_patch` takes it. */
function readSource(operand?: string): string | Uint8Array {
  if (operand === undefined && Deno.stdin.isTerminal()) {
    throw new UsageError("no input; name a file, or pipe in a script or a patch");
  }
  if (operand === undefined || operand === "-" || operand === "/dev/stdin") return readInput();
  return /\n|^\*\*\* |^$/.test(operand) ? operand : readInput(operand);
}

function viewOf(args: Arguments): View {
  const view = args.choice("view", VIEWS);
  if (view && args.has("json")) throw new UsageError("--view and --json exclude each other");
  if (args.has("json")) return "json";
  return view ?? (Deno.stdout.isTerminal() ? "summary" : "model");
}

function formatOf(args: Arguments): EditRequest["translate"] {
  const format = args.choice("format", ["apply-patch", "git"] as const);
  if (format && !args.has("translate")) throw new UsageError("--format needs --translate");
  return args.has("translate") ? format ?? "apply-patch" : undefined;
}
