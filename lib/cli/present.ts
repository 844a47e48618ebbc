import { type EditResult, modelText, succeeded } from "../engine/edit.ts";
import { renderNotes } from "../text/note.ts";
import { type Output, write } from "./streams.ts";

export const VIEWS = ["model", "summary", "full", "debug"] as const;
export type View = typeof VIEWS[number] | "json";

/** Prints a result on the streams where it belongs. Returns false if standard output failed. */
export async function present(result: EditResult, view: View, root?: string): Promise<boolean> {
  const { stdout, stderr } = Deno;
  let isPrinted: boolean;
  if (view === "json") {
    isPrinted = write(stdout, `${JSON.stringify({ ...result, changes: undefined })}\n`);
  } else if (result.patch !== undefined) {
    isPrinted = write(stdout, await patchText(result.patch));
    write(stderr, await resultText(result, view, stderr, root));
  } else {
    const output = succeeded(result) ? stdout : stderr;
    isPrinted = write(output, await resultText(result, view, output, root));
  }
  write(stderr, renderNotes(result.notes));
  return isPrinted;
}

async function patchText(patch: string): Promise<string> {
  if (!Deno.stdout.isTerminal()) return patch;
  return (await import("../output/patch_colors.ts")).colorPatch(patch, takesColor(Deno.stdout));
}

async function resultText(
  result: EditResult,
  view: View,
  output: Output,
  root?: string,
): Promise<string> {
  if (view === "model") return modelText(result);
  const { renderView } = await import("../output/render.ts");
  return renderView(result, {
    expanded: view === "full",
    debug: view === "debug",
    width: output.isTerminal() && Deno.consoleSize().columns || undefined,
    color: takesColor(output),
    home: Deno.env.get("HOME"),
    root,
  });
}

function takesColor(output: Output): boolean {
  return output.isTerminal() && !Deno.env.get("NO_COLOR") && Deno.env.get("TERM") !== "dumb";
}
