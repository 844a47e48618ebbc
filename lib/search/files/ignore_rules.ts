import { isWithin, lineageOf } from "../../fs/resolver.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { splitLines } from "../../text/document.ts";
import { globalExcludes, readSetting, repositoryExcludes } from "./git_files.ts";
import { RuleList } from "./rule_list.ts";

/** One ignore file, and the directory that its rules start from. */
interface RuleFile {
  directory: string;
  rules?: RuleList;
}

/** The ignore rules that hold in one directory. */
export class IgnoreRules {
  /** `files` has the strongest first: the deepest `.gitignore`, and at last the `global` one. */
  private constructor(
    private readonly tree: WorkTree,
    private readonly files: readonly RuleFile[],
    private readonly global: RuleFile,
  ) {}

  /** The rules that hold around `directory`, before its own are added. */
  static above(directory: string, tree: WorkTree): IgnoreRules {
    const global = parse(tree.root, globalExcludes(tree));
    const parents = lineageOf(directory).slice(0, -1);
    const top = parents.findLastIndex((parent) => tree.has(childOf(parent, ".git")));
    return parents.slice(Math.max(top, 0)).reduce(
      (rules, parent, i) => rules.inside(parent, [".gitignore", i === 0 && top >= 0 ? ".git" : ""]),
      new IgnoreRules(tree, [global], global),
    );
  }

  /** The rules in a directory that has these names. A repository inherits only the global ones. */
  inside(directory: string, names: readonly string[]): IgnoreRules {
    const { tree, global } = this;
    const inherited = names.includes(".git")
      ? [parse(directory, repositoryExcludes(directory, tree)), global]
      : this.files;
    const own = names.includes(".gitignore") && readSetting(childOf(directory, ".gitignore"), tree);
    return new IgnoreRules(tree, own ? [parse(directory, own), ...inherited] : inherited, global);
  }

  ignores(location: string, isDirectory: boolean): boolean {
    for (const { directory, rules } of this.files) {
      if (!rules) continue;
      const skipped = isWithin(location, directory) ? childOf(directory, "").length : 1;
      const verdict = rules.verdict(location.slice(skipped), isDirectory);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }
}

export function childOf(directory: string, name: string): string {
  return directory === "/" ? `/${name}` : `${directory}/${name}`;
}

function parse(directory: string, text: string): RuleFile {
  return { directory, rules: text ? new RuleList(splitLines(text)) : undefined };
}
