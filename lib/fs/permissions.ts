import { isWithin } from "./resolver.ts";

/**
 * What may be read and written. Paths are absolute or relative to the root. By default that is the
 * root, except that nothing under `.git` may be written.
 */
export interface Permissions {
  /** Replaces the default for reading. */
  allowRead?: readonly string[];
  /** Replaces the default for writing, and allows reading. A `.git` must be named itself. */
  allowWrite?: readonly string[];
  /** Never read, whatever is allowed. */
  denyRead?: readonly string[];
  /** Never written, whatever is allowed. */
  denyWrite?: readonly string[];
}

export type Access = "read" | "write";

/** Judges locations against permissions whose paths have been resolved to locations too. */
export class Policy {
  #allowed: Record<Access, readonly string[]>;
  #denied: Record<Access, readonly string[]>;
  #offLimits: readonly string[];

  constructor(
    private readonly root: string,
    { allowRead, allowWrite, denyRead = [], denyWrite = [], offLimits }: Permissions & {
      offLimits: readonly string[];
    },
    private readonly display: (location: string) => string,
  ) {
    this.#allowed = {
      read: [...allowRead ?? [root], ...allowWrite ?? []],
      write: allowWrite ?? [root],
    };
    this.#denied = { read: denyRead, write: denyWrite };
    this.#offLimits = offLimits;
  }

  /** Why the access is refused and which flag would permit it, or undefined if it is allowed. */
  refusal(access: Access, location: string): string | undefined {
    if (this.#offLimits.some((directory) => isWithin(location, directory))) {
      return `${this.display(location)} belongs to hpatch's history, which no flag opens`;
    }
    const denial = this.#denied[access].find((path) => isWithin(location, path));
    if (!denial && this.#allowed[access].some((path) => this.#admits(access, path, location))) {
      return undefined;
    }
    const shown = this.display(location);
    const action = `${access === "read" ? "reading" : "writing"} ${shown}`;
    if (denial) return `${action} is forbidden by --deny-${access}=${this.display(denial)}`;
    const where = isWithin(location, this.root) ? "" : ", outside the root,";
    return `${action}${where} is not permitted without --allow-${access}=${shown}`;
  }

  /** Whether a `--deny-…` flag covers a location, as against its merely not being allowed. */
  denies(access: Access, location: string): boolean {
    return this.#denied[access].some((path) => isWithin(location, path));
  }

  /** Whether a directory that is itself refused holds something that can be read. */
  leadsToReadable(directory: string): boolean {
    return this.#allowed.read.some((path) =>
      isWithin(path, directory) && !this.refusal("read", path)
    );
  }

  #admits(access: Access, allowed: string, location: string): boolean {
    if (!isWithin(location, allowed)) return false;
    return access === "read" || !/(^|\/)\.git(\/|$)/i.test(location.slice(allowed.length));
  }
}
