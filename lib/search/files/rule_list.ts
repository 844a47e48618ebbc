import ignore, { type Ignore } from "ignore";
import { cached } from "../../text/lists.ts";

const OPTIONS = { ignoreCase: false, allowRelativePaths: true };

/** Lines in the syntax of a `.gitignore`. Of those that fit a path, the last decides. */
export class RuleList {
  #rules: Ignore;
  #byDepth = new Map<number, Ignore>();

  constructor(lines: readonly string[]) {
    this.#rules = ignore(OPTIONS).add(lines);
  }

  /** True if a plain rule decides, false if one with `!` does, and undefined if none fits. */
  verdict(path: string, isDirectory: boolean): boolean | undefined {
    const depth = path.split("/").length - 1;
    const rules = cached(this.#byDepth, depth, () => this.#blindToParents(depth));
    const { ignored, unignored } = rules.test(isDirectory ? `${path}/` : path);
    return ignored || unignored ? ignored : undefined;
  }

  /**
   * The library passes a directory's verdict down to its entries. But `*.js` must not fit
   * `three.js/LICENSE`, and a walk can be in an ignored directory, if that was named or another
   * list brought it back. So last rules clear each level above the entry.
   */
  #blindToParents(depth: number): Ignore {
    const parents = Array.from({ length: depth }, (_, level) => `!/${"*/".repeat(level + 1)}`);
    return ignore(OPTIONS).add(this.#rules).add(parents);
  }
}
