import type { FileChange } from "../fs/file_change.ts";
import { splitLines } from "../text/document.ts";
import { Canvas } from "./canvas.ts";
import { drawSummary } from "./file_summary.ts";
import type { ViewOptions } from "./render.ts";
import { STYLE } from "./style.ts";

/** An undo or a redo for a person at a terminal: its first line, and then the usual summary. */
export async function renderUndo(
  { text, tree, changes }: { text: string; tree: string; changes?: FileChange[] },
  { width = Infinity, color = false, expanded = false, debug }: ViewOptions,
): Promise<string> {
  if (!changes?.length || debug) return text;
  const canvas = new Canvas(width, color);
  canvas.line([{ text: splitLines(text)[0], style: STYLE.bold }]);
  const tense = tree === "unchanged" ? "planned" : "done";
  await drawSummary(canvas, changes, { tense, withDiffs: expanded, show: (path) => path });
  return canvas.text;
}
