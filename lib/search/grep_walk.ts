import { dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { disk } from "../fs/disk.ts";
import { type Entry, failureOf } from "../fs/file_system.ts";
import { isWithin } from "../fs/resolver.ts";
import { tagOf } from "../fs/temporary_names.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { readableEntry } from "./read.ts";
import { concerning } from "../fs/request_error.ts";

export interface Found {
  /** As a script would name it. */
  path: string;
  location: string;
  entry: Entry;
  /** It was asked for itself, and not met in a directory. */
  isNamed: boolean;
}

/** One `.gitignore`, and the directory that it is in. */
interface Rules {
  directory: string;
  patterns: Ignore;
}

/** Lists the files to search, by name within each directory. It follows only named symlinks. */
export class Walker {
  #kept?: Ignore;
  #leftOut: Ignore;
  #seen = new Set<string>();

  constructor(
    private readonly tree: WorkTree,
    globs: readonly string[],
    private readonly passOver: (message: string) => void,
  ) {
    const kept = globs.filter((glob) => !glob.startsWith("!"));
    const leftOut = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    this.#kept = kept.length > 0 ? matcher(kept.flatMap(expandBraces)) : undefined;
    this.#leftOut = matcher(leftOut.flatMap(expandBraces));
  }

  /** Checks all the paths before it yields anything. */
  *files(paths: readonly string[]): Generator<Found> {
    for (const start of paths.map((path) => concerning(path, () => this.#resolve(path)))) {
      const isDirectory = start.entry.type === "directory";
      for (
        const file of isDirectory ? this.#walk(start, this.#rulesAbove(start.location)) : [start]
      ) {
        if (!this.#seen.has(file.location)) yield file;
        this.#seen.add(file.location);
      }
    }
  }

  #resolve(path: string): Found {
    const { tree } = this;
    const absolute = tree.absolute(path);
    const location = tree.resolver.follow(absolute);
    const way = tree.policy.leadsToReadable(location) ? tree.entry(location) : undefined;
    const entry = way ?? readableEntry(tree, path, location);
    return { path: tree.display(absolute), location, entry, isNamed: true };
  }

  *#walk(directory: Found, inherited: Rules[]): Generator<Found> {
    const rules = [...inherited, ...this.#rulesIn(directory.location)];
    const { policy } = this.tree;
    const names = this.#trying(directory.path, () => disk.list(directory.location)) ?? [];
    for (const name of names.filter((name) => name !== ".git" && !tagOf(name)).sort()) {
      const [path, location] = [join(directory.path, name), join(directory.location, name)];
      if (policy.refusal("read", location) && !policy.leadsToReadable(location)) continue;
      const entry = this.#trying(path, () => disk.stat(location));
      const suffix = entry?.type === "directory" ? "/" : "";
      const globbed = path.replace(/^\//, "") + suffix;
      if (!entry || isIgnored(rules, location, suffix) || this.#leftOut.ignores(globbed)) continue;
      const found = { path, location, entry, isNamed: false };
      if (entry.type === "directory") yield* this.#walk(found, rules);
      else if (entry.type === "regular-file" && (this.#kept?.ignores(globbed) ?? true)) yield found;
    }
  }

  /** The rules from the root down. Those that ignore a directory asked for by name give way. */
  #rulesAbove(location: string): Rules[] {
    const { root } = this.tree;
    const rules: Rules[] = [];
    for (let at = location; at !== root && isWithin(at, root);) {
      rules.unshift(...this.#rulesIn(at = dirname(at)));
    }
    return rules.filter((one) => !isIgnored([one], location, "/"));
  }

  #rulesIn(directory: string): Rules[] {
    return [".git/info/exclude", ".gitignore"].flatMap((name) => {
      const location = join(directory, name);
      let text = "";
      failureOf(() => {
        if (this.tree.policy.refusal("read", location)) return;
        if (disk.stat(location)?.type !== "regular-file") return;
        text = new TextDecoder().decode(disk.read(location));
      });
      return text ? [{ directory, patterns: matcher(text) }] : [];
    });
  }

  #trying<T>(path: string, action: () => T): T | undefined {
    let result: T | undefined;
    const error = failureOf(() => result = action());
    if (error) this.passOver(`not searched: ${path}: ${error.message}`);
    return result;
  }
}

/** The deepest file that has an opinion decides. */
function isIgnored(rules: readonly Rules[], location: string, suffix: string): boolean {
  for (const { directory, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(relative(directory, location) + suffix);
    if (ignored || unignored) return ignored;
  }
  return false;
}

function matcher(patterns: string | string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** `*.{ts,js}` is two globs. */
function expandBraces(glob: string): string[] {
  const [, head, choices, tail] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? [];
  return choices?.split(",").flatMap((choice) => expandBraces(head + choice + tail)) ?? [glob];
}
