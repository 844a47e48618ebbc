import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { Walker } from "./files/walker.ts";
import { searchableText } from "./text_file.ts";

/** The text files that `grep -g GLOB` would search, in its order. `passOver` gets its notes. */
export function filesMatching(
  glob: string,
  tree: WorkTree,
  passOver: (message: string) => void = () => {},
): { path: string; location: string }[] {
  const errors: string[] = [];
  const files = Array.from(
    new Walker(tree, { globs: [glob] }, (fault) => passOver(`not searched: ${fault}`)).files(
      ["."],
      errors,
    ),
  );
  if (errors.length > 0) throw new RequestError(errors[0]);
  return files.filter((file) => searchableText(file, tree, passOver))
    .map(({ path, location }) => ({ path, location }));
}
