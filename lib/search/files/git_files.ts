// Finds and reads the files in which git keeps its ignore rules. They are settings and are never
// shown, so they are read outside the root too, unless reading them is expressly denied.
import { resolve } from "node:path";
import { ifPossible } from "../../fs/file_system.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { MAX_FILE_BYTES } from "../../text/limits.ts";

/** Empty if the file is missing, denied or unreadable. */
export function readSetting(path: string, tree: WorkTree): string {
  return ifPossible(() => {
    const location = tree.resolver.follow(path);
    const entry = tree.policy.denies("read", location) ? undefined : tree.entry(location);
    const isReadable = entry?.type === "regular-file" && entry.size <= MAX_FILE_BYTES;
    if (isReadable) return new TextDecoder().decode(tree.fs.read(location));
  }) ?? "";
}

/** The `info/exclude` of a repository. A worktree's `.git` is a file that leads to the shared one. */
export function repositoryExcludes(top: string, tree: WorkTree): string {
  const [, linked = ".git"] = /^gitdir: (.+)/.exec(readSetting(`${top}/.git`, tree)) ?? [];
  const own = resolve(top, linked);
  const shared = resolve(own, readSetting(`${own}/commondir`, tree).trim());
  return readSetting(`${shared}/info/exclude`, tree);
}

/** The file that the user's `core.excludesFile` names, or else git's default. */
export function globalExcludes(tree: WorkTree): string {
  const home = tree.environment("HOME");
  const configs = tree.environment("XDG_CONFIG_HOME") ?? (home && `${home}/.config`);
  const named = [home && `${home}/.gitconfig`, configs && `${configs}/git/config`]
    .map((path) => path && excludesFileIn(readSetting(resolve(path), tree)))
    .find(Boolean);
  const path = named?.replace(/^~(?=\/)/, () => home ?? "~") ??
    (configs && `${configs}/git/ignore`);
  return path ? readSetting(resolve(tree.root, path), tree) : "";
}

function excludesFileIn(config: string): string | undefined {
  let section = "";
  let path: string | undefined;
  for (const line of config.split("\n")) {
    const [header = "", name = section] = /^\s*\[([^\]]*)\]/.exec(line) ?? [];
    section = name.trim().toLowerCase();
    const value = /^\s*excludesfile\s*=\s*(?:"([^"]*)"|([^#;]*))/i.exec(line.slice(header.length));
    if (value && section === "core") path = value[1] ?? value[2].trim();
  }
  return path;
}
