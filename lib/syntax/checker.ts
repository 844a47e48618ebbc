import type { Span } from "../text/document.ts";
import { partitionPoint } from "../text/lists.ts";
import { Spliced } from "../text/splice.ts";
import { goIssues } from "./gofmt.ts";
import type { Issue } from "./issue.ts";
import type { Language } from "./languages.ts";
import { indentationIssues } from "./python_indentation.ts";
import { lexPython } from "./python_lexer.ts";
import { treeIssues } from "./tree_issues.ts";
import { loadParser, type Parse } from "./tree_sitter.ts";

/** A file before its edits. With no language, it had no syntax to get wrong. */
export interface Baseline {
  text: string;
  language?: Language;
}

/** Judges edited versions of one file. Once loaded it is synchronous. */
export class Checker {
  #inherited?: Issue[];

  private constructor(
    readonly language: Language,
    private readonly find: (text: string) => Issue[],
    private readonly findInherited: () => Issue[],
  ) {}

  static async load(language: Language, baseline: Baseline): Promise<Checker> {
    // Go's parser is the language's own, so none of its errors is a gap to forgive.
    const forgives = language !== "go" && baseline.language !== "go";
    const findOld = forgives && baseline.language ? await loadFinder(baseline.language) : () => [];
    return new Checker(language, await loadFinder(language), () => findOld(baseline.text));
  }

  /**
   * The errors that count against an edit of the baseline, in order. `text` stands in for the
   * edited text, and must have its length. The baseline is parsed only if there is an error.
   */
  issues(edited: Spliced, text = edited.text): Issue[] {
    const issues = this.find(text);
    if (issues.length === 0) return issues;
    const fresh = withoutInherited(issues, this.#inherited ??= this.findInherited(), edited);
    // An error around another says less than the inner one.
    return fresh.filter((issue, i) => {
      const next = fresh[i + 1];
      return !(next && next.start < issue.end && next.end <= issue.end);
    });
  }
}

async function loadFinder(language: Language): Promise<(text: string) => Issue[]> {
  if (language === "go") return goIssues;
  const parse = await loadParser(language);
  return (source) => {
    // A lone CR ends a line in these languages, but not in their grammars.
    const text = source.replace(/\r(?!\n)/g, "\n");
    const issues = language === "python"
      ? pythonIssues(text, parse)
      : parse(text, (root) => treeIssues(root, text));
    return issues.sort((a, b) => a.start - b.start || b.end - a.end);
  };
}

function pythonIssues(text: string, parse: Parse): Issue[] {
  const { statements, joints, issues } = lexPython(text);
  const grammarIssues = (source: string) => parse(source, (root) => treeIssues(root, text));
  let found = grammarIssues(text);
  // The grammar heeds indentation inside brackets, where Python does not. Joining those lines
  // takes that away and moves no offset.
  if (found.length > 0 && issues.length === 0 && joints.length > 0) {
    const blanks = joints.map((joint) => ({ ...joint, text: " ".repeat(joint.end - joint.start) }));
    found = grammarIssues(new Spliced(text, blanks).text);
  }
  return [...issues, ...indentationIssues(statements), ...found];
}

/** Leaves out the errors that the baseline has too, in text that no edit touched. */
function withoutInherited(issues: Issue[], old: Issue[], edited: Spliced): Issue[] {
  const moved = old.flatMap((issue): Span[] => {
    const last = edited.survivor(Math.max(0, issue.end - 1));
    const start = issue.start === issue.end && last !== undefined
      ? last + 1
      : edited.survivor(issue.start);
    return start === undefined || last === undefined ? [] : [{ start, end: last + 1 }];
  });
  const key = ({ start, end }: Span) => `${start} ${end}`;
  const same = new Set(moved.map(key));
  let farthest = 0;
  const reach = moved.map(({ end }) => farthest = Math.max(farthest, end));
  return issues.filter((issue) => {
    // A gap in the grammar can make one error of many lines, and edits among them are not at fault.
    const spansLines = () => edited.text.lastIndexOf("\n", issue.end - 1) > issue.start;
    if (edited.touches(issue)) return !(same.has(key(issue)) && spansLines());
    // Error recovery depends on what is nearby, so an old error can come back with other bounds.
    const before = partitionPoint(moved.length, (i) => moved[i].start <= issue.end);
    return !(reach[before - 1] >= issue.start);
  });
}
