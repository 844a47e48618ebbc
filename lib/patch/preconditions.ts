import { isAbsolute } from "node:path";
import { asSystemError, failureOf } from "../fs/file_system.ts";
import { sameBytes } from "../fs/inspect.ts";
import type { Access } from "../fs/permissions.ts";
import { NotText, readText } from "../fs/text_file.ts";
import type { Document } from "../text/document.ts";
import type { Node, Overlay } from "./overlay.ts";
import { type Place, Refusal } from "./plan.ts";
import type { InstructionError } from "./result.ts";

type Role = (InstructionError & { kind: "wrong-type" })["role"];

export function reject(error: InstructionError): never {
  throw new Refusal({ error });
}

/** What instructions need of the virtual tree. Each method throws `Refusal` if it is not so. */
export class Preconditions {
  constructor(private readonly overlay: Overlay) {}

  place(written: string): Place {
    const { tree } = this.overlay;
    const path = isAbsolute(written) ? tree.display(tree.absolute(written)) : written;
    return { path, location: accessing(path, () => this.overlay.locate(written)) };
  }

  permit(access: Access, { location }: Place): void {
    const detail = this.overlay.tree.policy.refusal(access, location);
    if (detail) reject({ kind: "not-permitted", detail });
  }

  /** The file or symlink in an entry that may be changed, if it has one. */
  changeable(place: Place, role: Role): Node | undefined {
    this.permit("write", place);
    const node = accessing(place.path, () => this.overlay.at(place.location));
    if (node?.type === "directory" || node?.type === "special-file") {
      reject({ kind: "wrong-type", role, path: place.path, entryType: node.type });
    }
    return node;
  }

  /** The directories that have to be made for an entry, outermost first. */
  missingParents({ location }: Place): Place[] {
    const { overlay } = this;
    const { missing, obstacle } = overlay.resolver.parentsOf(location);
    if (obstacle) {
      const path = overlay.tree.display(obstacle);
      reject({ kind: "wrong-type", role: "parent", path, entryType: overlay.at(obstacle)!.type });
    }
    return missing.map((location) => ({ location, path: overlay.tree.display(location) }));
  }

  /** A rename would get round a file's write protection, and must not. */
  writable(node: Node | undefined, { path }: Place): void {
    if (node?.type !== "regular-file" || !node.origin) return;
    const error = failureOf(() => this.overlay.tree.fs.checkWritable(node.origin!));
    if (error) reject({ kind: "read-only", path, detail: error.message });
  }

  /** The regular file that a path leads to, with its text. */
  text(place: Place, role: Role): { target: Place; node: Node; document: Document } {
    const { overlay } = this;
    const { path } = place;
    return accessing(path, () => {
      const target = { path, location: overlay.resolver.follow(place.location) };
      this.permit("read", target);
      const node = overlay.at(target.location) ??
        reject({ kind: target.location === place.location ? "missing" : "dangling", path });
      if (node.type !== "regular-file") {
        reject({ kind: "wrong-type", role, path, entryType: node.type });
      }
      return { target, node, document: readText(node, () => overlay.read(node)) };
    });
  }

  /** Whether a file is known to have these bytes. One that cannot be read is not. */
  holds(node: Node | undefined, bytes: Uint8Array): boolean {
    if (node?.type !== "regular-file" || node.size !== bytes.length) return false;
    const content = this.peek(node);
    return content !== undefined && sameBytes(content, bytes);
  }

  /** A file's content, if it can and may be read. */
  peek(node: Node): Uint8Array | undefined {
    if (!node.bytes && !this.overlay.tree.policy.refusal("read", node.origin!)) {
      failureOf(() => this.overlay.read(node));
    }
    return node.bytes;
  }
}

function accessing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof NotText) reject({ kind: "not-text", path, detail: error.message });
    const { code, message } = asSystemError(error);
    if (code === "ELOOP") reject({ kind: "cyclic", path });
    if (code === "ENOENT") reject({ kind: "dangling", path });
    reject({ kind: "inaccessible", path, detail: message });
  }
}
