import { Document } from "../../text/document.ts";
import { type Grammar, type Profile, profileOf } from "../languages.ts";
import type { Source } from "../source.ts";
import { nodesOfType, type Parse, type SyntaxNode } from "../trees/syntax_tree.ts";
import type { Entry, Outline } from "./entry.ts";
import { readHead } from "./head.ts";
import { type Margin, Margins } from "./margins.ts";
import { RULES, type Rules } from "./rules.ts";
import { errorLinesIn, isUnsure } from "./unsure.ts";

export function outlineOfCode(
  parse: Parse,
  { language, text }: Source<Grammar>,
  wholeFile = text,
): Outline {
  const document = new Document(wholeFile);
  return parse(text, (root) => {
    const entries = new Reader(root, RULES[language], profileOf(language), document).entries();
    const errors = errorLinesIn(root, document);
    if (errors.length === 0) return { entries };
    for (const entry of entries) entry.isUnsure = isUnsure(entry, errors, document);
    return { entries, unreadLine: errors[0].first };
  });
}

type Place = Omit<Entry, "name" | "isTitle" | "depth" | "parent" | "continues">;

/** An entry, with what is needed to place the entries after it. */
interface Found {
  entry: Entry;
  end: number;
  isOverload: boolean;
}

class Reader {
  #margins: Margins;

  constructor(
    private readonly root: SyntaxNode,
    private readonly rules: Rules,
    private readonly profile: Profile,
    private readonly document: Document,
  ) {
    this.#margins = new Margins(root, rules, document);
  }

  entries(): Entry[] {
    const { declarations, titles = {} } = this.rules;
    const namers = { ...declarations, ...titles };
    const entries: Entry[] = [];
    const open: Found[] = [];
    for (const node of nodesOfType(this.root, Object.keys(namers))) {
      const ownName = namers[node.type](node);
      if (!ownName) continue;
      let above: Found | undefined;
      while (open.length > 0 && open.at(-1)!.end <= node.startIndex) above = open.pop();
      const parent = open.at(-1)?.entry;
      const entry: Entry = {
        name: parent ? `${parent.name}.${ownName}` : ownName,
        isTitle: node.type in titles,
        depth: open.length,
        parent,
        ...this.#placeOf(node, entries.length === 0),
      };
      const isOverload = this.rules.isOverload?.(node) ?? false;
      if (isOverload && above?.isOverload && this.#follows(entry, above.entry)) {
        entry.continues = true;
      }
      entries.push(entry);
      open.push({ entry, end: node.endIndex, isOverload });
    }
    return entries;
  }

  #placeOf(node: SyntaxNode, isFirst: boolean): Place {
    const margins = this.#margins;
    const lineOf = (offset: number) => this.document.lineNear(offset);
    const { whole, isShared } = withWrappers(node, this.rules);
    const start = margins.afterLoneMacro(whole.startIndex);
    const { margins: within, code } = margins.from(start);
    const leading = [...margins.above(start, isFirst), ...within];
    const heading = margins.from(Math.max(code, node.startIndex)).code;
    const [first, end] = [leading[0]?.start ?? code, margins.endOf(whole)];
    // A mark can also follow a keyword, as in `public @Deprecated void dock()`.
    const marks = margins.marksWithin(first, node.childForFieldName("name")?.startIndex ?? heading);
    /** A part takes whole lines, and so whatever comes before it on its first line. */
    const lineOfPart = (offset: number) =>
      leading.reduceRight(
        (line, { start, end }) => lineOf(end - 1) === line ? lineOf(start) : line,
        lineOf(offset),
      );
    return {
      first: lineOf(first),
      decoratorsStart: lineOfPart(Math.min(marks[0]?.start ?? code, code)),
      declarationStart: lineOfPart(code),
      heading: lineOf(heading),
      last: lineOf(end - 1),
      decorators: marks.flatMap((mark) => this.#decoratorsOf(mark)),
      sharesLine: isShared || !margins.startsLine(first) || !margins.endsLine(end),
    };
  }

  #decoratorsOf(mark: Margin): Entry["decorators"] {
    const { decorators } = readHead(this.profile, this.document.slice(mark));
    return decorators.map((name) => ({ name, line: this.document.lineAt(mark.start) }));
  }

  #follows(entry: Entry, above: Entry): boolean {
    return entry.name === above.name &&
      this.document.textOf(above.last + 1, entry.first).trim() === "";
  }
}

/**
 * A wrapper around several declarations belongs to none of them. Those of Go's `type (…)` still have
 * lines of their own, but in `let a = 1, b = () => {};` the `;` is not the function's to take away.
 */
function withWrappers(node: SyntaxNode, rules: Rules): { whole: SyntaxNode; isShared: boolean } {
  const parent = rules.wrappers && node.parent;
  if (!parent || !rules.wrappers?.includes(parent.type)) return { whole: node, isShared: false };
  const hasOthers = parent.namedChildren.some((other) =>
    other && other.id !== node.id && Object.hasOwn(rules.declarations, other.type)
  );
  if (!hasOthers) return withWrappers(parent, rules);
  return { whole: node, isShared: parent.endIndex - node.endIndex <= 1 };
}
