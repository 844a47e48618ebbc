import type { Span } from "../text/document.ts";
import { partitionPoint } from "../text/lists.ts";
import { Spliced } from "../text/splice.ts";
import { goFaults } from "./gofmt.ts";
import type { SyntaxFault } from "./syntax_fault.ts";
import type { Language } from "./languages.ts";
import { indentationFaults } from "./python_indentation.ts";
import { lexPython } from "./python_lexer.ts";
import { treeFaults } from "./tree_faults.ts";
import { loadParser, type Parse } from "./tree_sitter.ts";

/** A file before its edits. With no language, it had no syntax to get wrong. */
export interface Baseline {
  text: string;
  language?: Language;
}

/** Judges edited versions of one file. Once loaded it is synchronous. */
export class Checker {
  #inherited?: SyntaxFault[];

  private constructor(
    readonly language: Language,
    private readonly find: (text: string) => SyntaxFault[],
    private readonly findInherited: () => SyntaxFault[],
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
  faults(edited: Spliced, text = edited.text): SyntaxFault[] {
    const faults = this.find(text);
    if (faults.length === 0) return faults;
    const fresh = withoutInherited(faults, this.#inherited ??= this.findInherited(), edited);
    // An error around another says less than the inner one.
    return fresh.filter((fault, i) => {
      const next = fresh[i + 1];
      return !(next && next.start < fault.end && next.end <= fault.end);
    });
  }
}

async function loadFinder(language: Language): Promise<(text: string) => SyntaxFault[]> {
  if (language === "go") return goFaults;
  const parse = await loadParser(language);
  return (source) => {
    // A lone CR ends a line in these languages, but not in their grammars.
    const text = source.replace(/\r(?!\n)/g, "\n");
    const faults = language === "python"
      ? pythonFaults(text, parse)
      : parse(text, (root) => treeFaults(root, text));
    return faults.sort((a, b) => a.start - b.start || b.end - a.end);
  };
}

function pythonFaults(text: string, parse: Parse): SyntaxFault[] {
  const { statements, joints, faults } = lexPython(text);
  const grammarFaults = (source: string) => parse(source, (root) => treeFaults(root, text));
  let found = grammarFaults(text);
  // The grammar heeds indentation inside brackets, where Python does not. Joining those lines
  // takes that away and moves no offset.
  if (found.length > 0 && faults.length === 0 && joints.length > 0) {
    const blanks = joints.map((joint) => ({ ...joint, text: " ".repeat(joint.end - joint.start) }));
    found = grammarFaults(new Spliced(text, blanks).text);
  }
  return [...faults, ...indentationFaults(statements), ...found];
}

/** Leaves out the errors that the baseline has too, in text that no edit touched. */
function withoutInherited(
  faults: SyntaxFault[],
  old: SyntaxFault[],
  edited: Spliced,
): SyntaxFault[] {
  const moved = old.flatMap((fault): Span[] => {
    const last = edited.survivor(Math.max(0, fault.end - 1));
    const start = fault.start === fault.end && last !== undefined
      ? last + 1
      : edited.survivor(fault.start);
    return start === undefined || last === undefined ? [] : [{ start, end: last + 1 }];
  });
  const key = ({ start, end }: Span) => `${start} ${end}`;
  const same = new Set(moved.map(key));
  let farthest = 0;
  const reach = moved.map(({ end }) => farthest = Math.max(farthest, end));
  return faults.filter((fault) => {
    // A gap in the grammar can make one error of many lines, and edits among them are not at fault.
    const spansLines = () => edited.text.lastIndexOf("\n", fault.end - 1) > fault.start;
    if (edited.touches(fault)) return !(same.has(key(fault)) && spansLines());
    // Error recovery depends on what is nearby, so an old error can come back with other bounds.
    const before = partitionPoint(moved.length, (i) => moved[i].start <= fault.end);
    return !(reach[before - 1] >= fault.start);
  });
}
