import { renderNotes } from "../answer/note.ts";
import type { EditResult } from "../engine/result.ts";
import type { UndoResult } from "../history/undo.ts";
import type { ViewOptions } from "../output/render.ts";
import type { Call } from "./call.ts";
import { EXIT } from "./exit.ts";
import type { Output } from "./process.ts";

type Viewable = EditResult["detail"] | UndoResult;

const VIEWS = ["model", "summary", "full", "debug"] as const;

/** Whether the view needs a result that was made with `keepChanges`. */
export function showsChanges(call: Call): boolean {
  return viewOf(call) !== "model" && viewOf(call) !== "json";
}

/** Whether the view is drawn for a person, and is not the text that a model gets. */
export function isForPerson(call: Call): boolean {
  return viewOf(call) === "summary" || viewOf(call) === "full";
}

/** Prints an edit's result on the streams where it belongs, and gives the exit status. */
export async function present(call: Call, result: EditResult<Viewable>): Promise<number> {
  const { stdout, stderr } = call.process;
  const textFor = async (output: Output) =>
    viewOf(call) === "model"
      ? result.text
      : (await import("../output/views.ts")).viewOfResult(result.detail, viewOptions(call, output));
  let isPrinted: boolean;
  if (viewOf(call) === "json") {
    const data = { ...result.detail, changes: undefined, viewLines: undefined };
    isPrinted = call.write(stdout, `${JSON.stringify(data)}\n`);
  } else if (result.patch !== undefined) {
    isPrinted = call.write(stdout, await patchText(call, result.patch));
    call.write(stderr, await textFor(stderr));
  } else {
    const output = result.succeeded ? stdout : stderr;
    isPrinted = call.write(output, await textFor(output));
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

function viewOptions(call: Call, output: Output): ViewOptions {
  const view = viewOf(call);
  return {
    expanded: view === "full",
    debug: view === "debug",
    width: output.isTerminal() && Deno.consoleSize().columns || undefined,
    color: takesColor(call, output),
    home: call.process.environment("HOME"),
    root: call.options.root,
  };
}

function takesColor({ process: { environment } }: Call, output: Output): boolean {
  return output.isTerminal() && !environment("NO_COLOR") && environment("TERM") !== "dumb";
}
