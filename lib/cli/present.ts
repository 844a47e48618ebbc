import type { EditResult } from "../engine/result.ts";
import { renderNotes } from "../text/note.ts";
import type { Call } from "./call.ts";
import { EXIT } from "./exit.ts";
import type { Output } from "./process.ts";

const VIEWS = ["model", "summary", "full", "debug"] as const;

/** Whether the view needs a result that was made with `keepChanges`. */
export function showsChanges(call: Call): boolean {
  return viewOf(call) !== "model" && viewOf(call) !== "json";
}

/** Prints a result on the streams where it belongs, and gives the exit status. */
export async function present(call: Call, result: EditResult): Promise<number> {
  const { stdout, stderr } = call.process;
  let isPrinted: boolean;
  if (viewOf(call) === "json") {
    isPrinted = call.write(stdout, `${JSON.stringify({ ...result.detail, changes: undefined })}\n`);
  } else if (result.patch !== undefined) {
    isPrinted = call.write(stdout, await patchText(call, result.patch));
    call.write(stderr, await resultText(call, result, stderr));
  } else {
    const output = result.succeeded ? stdout : stderr;
    isPrinted = call.write(output, await resultText(call, result, output));
  }
  call.write(stderr, renderNotes(result.notes));
  if (!result.succeeded) return result.tree === "unchanged" ? EXIT.refused : EXIT.inspect;
  // A commit stands even if its report is lost. A translation is nothing but its output.
  return isPrinted || result.patch === undefined ? EXIT.done : EXIT.refused;
}

function viewOf({ args, process }: Call): typeof VIEWS[number] | "json" {
  if (args.has("json")) return "json";
  return args.choice("view", VIEWS) ?? (process.stdout.isTerminal() ? "summary" : "model");
}

async function patchText(call: Call, patch: string): Promise<string> {
  const { stdout } = call.process;
  if (!stdout.isTerminal()) return patch;
  return (await import("../output/patch_colors.ts")).colorPatch(patch, takesColor(call, stdout));
}

async function resultText(call: Call, result: EditResult, output: Output): Promise<string> {
  const view = viewOf(call);
  if (view === "model") return result.text;
  const { renderView } = await import("../output/render.ts");
  return renderView(result.detail, {
    expanded: view === "full",
    debug: view === "debug",
    width: output.isTerminal() && Deno.consoleSize().columns || undefined,
    color: takesColor(call, output),
    home: call.process.environment("HOME"),
    root: call.options.root,
  });
}

function takesColor({ process: { environment } }: Call, output: Output): boolean {
  return output.isTerminal() && !environment("NO_COLOR") && environment("TERM") !== "dumb";
}
