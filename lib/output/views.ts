import type { ResultHead } from "../answer/head.ts";
import type { FileChange } from "../fs/file_change.ts";
import type { PatchResult } from "../patch/result.ts";
import type { HostTranslation } from "../script/result.ts";
import { splitLines } from "../text/document.ts";
import { Canvas } from "./canvas.ts";
import { drawSummary } from "./file_summary.ts";
import { renderView, type ViewOptions } from "./render.ts";
import { STYLE } from "./style.ts";

type Undone = ResultHead & { dialect: "history"; changes?: FileChange[] };

/** Any result, for a person at a terminal. An undo gets its first line, and then the usual summary. */
export async function viewOfResult(
  result: HostTranslation | PatchResult | Undone,
  options: ViewOptions,
): Promise<string> {
  if (result.dialect !== "history") return renderView(result, options);
  const { text, tree, changes } = result;
  const { width = Infinity, color = false, expanded = false, debug } = options;
  if (!changes?.length || debug) return text;
  const canvas = new Canvas(width, color);
  canvas.line([{ text: splitLines(text)[0], style: STYLE.bold }]);
  const tense = tree === "unchanged" ? "planned" : "done";
  await drawSummary(canvas, changes, { tense, withDiffs: expanded, show: (path) => path });
  return canvas.text;
}
