import { basename, dirname, join } from "node:path";
import { failureOf } from "../../fs/file_system.ts";
import type { WorkTree } from "../../fs/work_tree.ts";

/** What a parser may ask about the tree, to tell what a path means. */
export interface Surroundings {
  exists(path: string): boolean;
  /** The way from the top of the git repository down to the root, such as `pkg/`. Else empty. */
  subfolder(): string;
}

export function surroundingsOf(tree: WorkTree): Surroundings {
  const exists = (path: string) => {
    let isThere = false;
    failureOf(() => isThere = tree.entry(tree.resolver.locate(tree.absolute(path))) !== undefined);
    return isThere;
  };
  const subfolder = () => {
    let way = "";
    for (let folder = tree.root; !exists(join(folder, ".git")); folder = dirname(folder)) {
      if (folder === "/") return "";
      way = `${basename(folder)}/${way}`;
    }
    return way;
  };
  return { exists, subfolder };
}
