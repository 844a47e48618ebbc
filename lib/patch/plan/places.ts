import { isAbsolute } from "node:path";
import type { Overlay } from "../../change/overlay.ts";
import { type TreeFault, treeFaultOf } from "../../change/tree_fault.ts";
import { Refusal } from "./plan.ts";
import type { InstructionError } from "../result.ts";

/** A directory entry that an instruction names, and the name that feedback gives it. */
export class Place {
  readonly path: string;
  readonly location: string;

  constructor(
    private readonly overlay: Overlay,
    written: string,
    private readonly role: "path" | "source" | "destination",
  ) {
    const { tree } = overlay;
    this.path = isAbsolute(written) ? tree.display(tree.absolute(written)) : written;
    this.location = this.use(() => overlay.locate(written));
  }

  /** Runs an operation of the overlay, and words its refusal as one of this place. */
  use<T>(operation: (location: string) => T): T {
    try {
      return operation(this.location);
    } catch (error) {
      reject(this.#errorFor(treeFaultOf(error)));
    }
  }

  #errorFor(fault: TreeFault): InstructionError {
    const { path, role, overlay: { tree } } = this;
    switch (fault.kind) {
      case "wrong-type": {
        const { kind, entryType, parent } = fault;
        return parent
          ? { kind, role: "parent", path: tree.display(parent), entryType }
          : { kind, role, path, entryType };
      }
      case "read-only": {
        const { kind, detail, location } = fault;
        return { kind, path: role === "path" ? path : tree.display(location), detail };
      }
      case "not-permitted":
        return fault;
      case "not-text":
      case "inaccessible":
        return { kind: fault.kind, path, detail: fault.detail };
      default:
        return { kind: fault.kind, path };
    }
  }
}

export function reject(error: InstructionError): never {
  throw new Refusal({ error });
}
