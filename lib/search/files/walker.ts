// Chooses the files to search. The `Walker` goes through directories, and asks git's `IgnoreRules`
// and the caller's globs and file types about each entry. Both are made of `Glob`s.
import { failureOf } from "../../fs/file_system.ts";
import { RequestError } from "../../fs/request_error.ts";
import { scanDirectory } from "../../fs/scan.ts";
import { tagOf } from "../../fs/temporary_names.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { find, type Found, type Met } from "../text_file.ts";
import { globsOfType } from "./file_types.ts";
import { Glob } from "./glob.ts";
import { childOf, IgnoreRules } from "./ignore_rules.ts";

/** Which of the files in a directory are searched. A file that is named always is. */
export interface FileChoice {
  /** In `.gitignore` syntax: files to keep, and after `!` files to leave out. */
  globs?: readonly string[];
  /** Kinds of file to keep, by ripgrep's names such as `py`, and after `!` kinds to leave out. */
  types?: readonly string[];
  /** Search what git ignores too. */
  noIgnore?: boolean;
}

/** An entry that the walk has chosen, with the rules that hold around it. */
interface Pending extends Met {
  isDirectory: boolean;
  rules?: IgnoreRules;
}

/** Lists the files to search, by name within each directory. It follows only named symlinks. */
export class Walker {
  /** A file must fit one glob of each list. */
  #kept: Glob[][];
  #leftOut: Glob[];
  #obeysGit: boolean;

  constructor(
    private readonly tree: WorkTree,
    { globs = [], types = [], noIgnore }: FileChoice,
    private readonly passOver: (message: string) => void,
  ) {
    const kept = (list: readonly string[]) => list.filter((one) => !one.startsWith("!"));
    const leftOut = (list: readonly string[]) =>
      list.filter((one) => one.startsWith("!")).map((one) => one.slice(1));
    const fromGlob = (glob: string) => new Glob(glob.replace(/^\.\//, "/"));
    // A directory is of no type, even if it is called "three.js".
    const fromType = (type: string) => globsOfType(type).map((glob) => new Glob(glob, "files"));
    this.#kept = [kept(globs).map(fromGlob), kept(types).flatMap(fromType)]
      .filter((list) => list.length > 0);
    this.#leftOut = [...leftOut(globs).map(fromGlob), ...leftOut(types).flatMap(fromType)];
    this.#obeysGit = !noIgnore;
  }

  /** Gives each file once. A path that cannot be searched adds to `errors`. */
  *files(paths: readonly string[], errors: string[]): Generator<Met> {
    const seen = new Set<string>();
    for (const start of paths.flatMap((path) => this.#find(path, errors))) {
      const isDirectory = start.entry.type === "directory";
      for (const file of isDirectory ? this.#walk(start) : [{ ...start, isNamed: true }]) {
        if (paths.length === 1 || !seen.has(file.location)) yield file;
        if (paths.length > 1) seen.add(file.location);
      }
    }
  }

  #find(path: string, errors: string[]): Found[] {
    try {
      return [find(path, this.tree)];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      errors.push(error.message);
      return [];
    }
  }

  *#walk(start: Found): Generator<Met> {
    const { path, location } = start;
    const rules = this.#obeysGit ? IgnoreRules.above(location, this.tree) : undefined;
    const pending: Pending[] = [{ path, location, isDirectory: true, isNamed: false, rules }];
    for (let next; (next = pending.pop());) {
      if (!next.isDirectory) yield next;
      else for (const child of this.#chosenIn(next).reverse()) pending.push(child);
    }
  }

  #chosenIn(directory: Pending): Pending[] {
    const { policy } = this.tree;
    let entries: ReturnType<typeof scanDirectory> = [];
    const error = failureOf(() => entries = scanDirectory(directory.location));
    if (error) this.passOver(`not searched: ${directory.path}: ${error.message}`);
    const rules = directory.rules?.inside(directory.location, entries.map(({ name }) => name));
    const chosen: Pending[] = [];
    for (const { name, isFile, isDirectory } of entries) {
      if (!(isFile || isDirectory) || name === ".git" || tagOf(name)) continue;
      const path = directory.path === "." ? name : childOf(directory.path, name);
      const location = childOf(directory.location, name);
      if (policy.refusal("read", location) && !policy.leadsToReadable(location)) continue;
      if (rules?.ignores(location, isDirectory)) continue;
      if (fitsAny(this.#leftOut, path, isDirectory)) continue;
      if (isFile && !this.#kept.every((globs) => fitsAny(globs, path, false))) continue;
      chosen.push({ path, location, isDirectory, isNamed: false, rules });
    }
    return chosen;
  }
}

/** A glob that fits a directory fits all that is in it. */
function fitsAny(globs: readonly Glob[], path: string, isDirectory: boolean): boolean {
  if (globs.length === 0) return false;
  if (globs.some((glob) => glob.fits(path.replace(/^\//, ""), isDirectory))) return true;
  const slash = path.lastIndexOf("/");
  return slash > 0 && fitsAny(globs, path.slice(0, slash), true);
}
