import { basename, dirname, join } from "node:path";
import type { WorkTree } from "../../fs/work_tree.ts";

/** What a parser may ask about the tree, to tell what a path means. */
export interface Surroundings {
  exists(path: string): boolean;
  /** The way from the top of the git repository down to the root, such as `pkg/`. Else empty. */
  subfolder(): string;
}

export function surroundingsOf(tree: WorkTree): Surroundings {
  const exists = (path: string) => tree.has(path);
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
