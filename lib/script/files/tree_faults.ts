import type { TreeFault } from "../../change/overlay/tree_fault.ts";
import { describeType } from "../../fs/text_file.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import type { Fault } from "../fault.ts";

/** What the overlay has against a command, in the words of a script's diagnostic. */
export function wordTreeFault(fault: TreeFault, tree: WorkTree): Fault & { message: string } {
  const badPath = (message: string) => ({ reason: "file-path", message } as const);
  const other = (message: string) => ({ reason: "other", message } as const);
  switch (fault.kind) {
    case "missing":
      return badPath('no such file; check the path, or create it with "new PATH"');
    case "dangling":
      return badPath("the symlink leads to nothing");
    case "cyclic":
      return badPath("the path cannot be read: too many levels of symlinks");
    case "not-permitted":
      return badPath(fault.detail);
    case "read-only":
      return other(`the file cannot be opened for writing: ${fault.detail}`);
    case "not-text":
      return other(`the file ${fault.detail}`);
    case "inaccessible": {
      const isImpossibleName = fault.code === "ENAMETOOLONG" || fault.code === "EINVAL";
      return (isImpossibleName ? badPath : other)(`the path cannot be read: ${fault.detail}`);
    }
    case "wrong-type":
      return fault.parent
        ? badPath(`the parent ${tree.display(fault.parent)} is not a directory`)
        : other(`the file is ${describeType(fault.entryType)}, not a regular file`);
  }
}
