import { resolve } from "node:path";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { lazily } from "../text/lazy.ts";
import { MAX_INPUT_BYTES } from "../text/limits.ts";
import { decode } from "../text/utf8.ts";

const loadScriptParser = lazily(() => import("../script/input/parse.ts"));
const loadPatchParser = lazily(() => import("../patch/input/parse.ts"));

/** Whether a file holds a well-formed script or patch, and so is no mere namesake of a command. */
export async function holdsAnEdit(path: string): Promise<boolean> {
  let text: string | undefined;
  failureOf(() => {
    const location = new WorkTree(disk, "/").resolver.follow(resolve(path));
    const entry = disk.stat(location);
    if (entry?.type === "regular-file" && entry.size <= MAX_INPUT_BYTES) {
      text = decode(disk.read(location));
    }
  });
  if (!text) return false;
  const { commands, faults } = (await loadScriptParser()).parseScript(text);
  if (commands.length > 0 && faults.length === 0) return true;
  const { instructions, error } = (await loadPatchParser()).parsePatch(text);
  return instructions.length > 0 && !error && text.includes("*** Begin Patch");
}
