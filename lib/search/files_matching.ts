import type { WorkTree } from "../fs/work_tree.ts";
import { textOf } from "./grep.ts";
import { Walker } from "./grep_walk.ts";

/** The text files that `grep -g GLOB` would search, in its order. */
export function filesMatching(glob: string, tree: WorkTree): { path: string; location: string }[] {
  const passOver = () => {};
  return Array.from(new Walker(tree, [glob], passOver).files(["."]))
    .filter((file) => textOf(file, passOver))
    .map(({ path, location }) => ({ path, location }));
}
