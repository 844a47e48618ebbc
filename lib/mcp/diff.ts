import { type FileChange, type FileVersion, netChanges } from "../fs/file_change.ts";
import { compare } from "../output/comparison.ts";
import { gitDiff } from "../output/git_diff.ts";
import { escapeControls } from "../text/escape.ts";

/** An edit as a diff to be read. Unlike one to be applied, it can name any path and skip content. */
export async function diffOf(changes: readonly FileChange[]): Promise<string> {
  let text = "";
  for (const { before, after } of netChanges(changes)) {
    text += compare({ before, after })
      ? (await gitDiff([{ before: rootless(before), after: rootless(after) }])).patch
      : `${escapeControls((after ?? before)!.path)}: its content cannot be shown\n`;
  }
  return text;
}

function rootless(version?: FileVersion): FileVersion | undefined {
  return version && { ...version, path: version.path.replace(/^\//, "") };
}
