import type { Document, Span } from "../../text/document.ts";
import type { Grammar } from "../languages.ts";
import { loadParser, type SyntaxNode } from "../tree_sitter.ts";
import type { Entry, Outline } from "./outline.ts";
import { COMMENTS, RULES, type Rules } from "./rules.ts";

export async function sourceOutline(grammar: Grammar, document: Document): Promise<Outline> {
  const parse = await loadParser(grammar);
  // The grammars know no lone CR. Swapping it keeps every offset.
  return parse(document.text.replace(/\r(?!\n)/g, "\n"), (root) => ({
    entries: entriesOf(root, RULES[grammar], document),
    unreadLine: root.hasError ? document.lineNear(firstError(root).startIndex) : undefined,
  }));
}

function entriesOf(root: SyntaxNode, rules: Rules, document: Document): Entry[] {
  const margins = new Margins(root, rules, document);
  const entries: Entry[] = [];
  const open: { end: number; name: string }[] = [];
  for (const node of nodesOfType(root, Object.keys(rules.declarations))) {
    const ownName = rules.declarations[node.type](node)?.replaceAll("::", ".");
    if (!ownName) continue;
    while (open.length > 0 && open.at(-1)!.end <= node.startIndex) open.pop();
    const whole = withWrappers(node, rules);
    const name = open.length > 0 ? `${open.at(-1)!.name}.${ownName}` : ownName;
    const start = margins.afterLoneMacro(whole.startIndex);
    entries.push({
      name,
      depth: open.length,
      first: document.lineNear(margins.startAbove(start)),
      last: document.lineNear(margins.endOf(whole) - 1),
      heading: document.lineNear(margins.afterMarks(Math.max(start, node.startIndex))),
    });
    open.push({ end: node.endIndex, name });
  }
  return entries;
}

/** A keyword can have the type of a declaration, as `class` has in Ruby. */
function nodesOfType(root: SyntaxNode, types: readonly string[]): SyntaxNode[] {
  return root.descendantsOfType([...types]).filter((node): node is SyntaxNode => !!node?.isNamed);
}

/** A wrapper around several declarations, such as Go's `type (…)`, belongs to none of them. */
function withWrappers(node: SyntaxNode, rules: Rules): SyntaxNode {
  const parent = rules.wrappers && node.parent;
  if (!parent || !rules.wrappers?.includes(parent.type)) return node;
  const isShared = parent.namedChildren.some((other) =>
    other && other.id !== node.id && Object.hasOwn(rules.declarations, other.type)
  );
  return isShared ? node : withWrappers(parent, rules);
}

function firstError(node: SyntaxNode): SyntaxNode {
  for (let inner; !node.isError && (inner = node.children.find((child) => child?.hasError));) {
    node = inner;
  }
  return node;
}

const LONE_MACRO = /[A-Z_][A-Z_\d]*[ \t\r]*\n[ \t\r]*\n\s*/y;

interface Margin extends Span {
  isComment: boolean;
}

/** The comments, decorators and attributes of a file, which move the ends of a declaration. */
class Margins {
  #byStart = new Map<number, Margin>();
  #byEnd = new Map<number, Margin>();

  constructor(root: SyntaxNode, { marks = [] }: Rules, private readonly document: Document) {
    for (const node of nodesOfType(root, [...COMMENTS, ...marks])) {
      const [start, end] = [node.startIndex, this.#beforeBlanks(node.endIndex)];
      const isComment = COMMENTS.includes(node.type);
      // A "#!" line and Rust's "//!" speak of the file.
      if (start === 0 && document.text.startsWith("#!")) continue;
      if (root.type === "source_file" && document.text.startsWith("//!", start)) continue;
      const margin = { start, end, isComment };
      this.#byStart.set(start, margin);
      if (!this.#byEnd.has(end)) this.#byEnd.set(end, margin);
    }
  }

  /** Takes in every mark before `offset`, and the comments up to a blank line. */
  startAbove(offset: number): number {
    const { document } = this;
    let start = offset;
    let reached = offset;
    let hasGap = false;
    for (let margin; (margin = this.#byEnd.get(this.#beforeBlanks(reached)));) {
      const isApart = document.lineAt(reached) - document.lineAt(margin.end) > 1;
      hasGap = margin.isComment && (hasGap || isApart);
      reached = margin.start;
      if (!hasGap && this.#indentationAt(reached) !== undefined) start = reached;
    }
    return start;
  }

  /** C's grammar takes a macro such as `__BEGIN_DECLS` for the type of what comes far below it. */
  afterLoneMacro(offset: number): number {
    LONE_MACRO.lastIndex = offset;
    return LONE_MACRO.test(this.document.text) ? this.afterMarks(LONE_MACRO.lastIndex) : offset;
  }

  afterMarks(offset: number): number {
    for (let margin; (margin = this.#byStart.get(offset));) {
      for (offset = margin.end; /\s/.test(this.document.text.charAt(offset));) offset++;
    }
    return offset;
  }

  /** Where blocks end by indentation, a node can hold the comments of what comes next. */
  endOf(node: SyntaxNode): number {
    const { document } = this;
    const depth = document.line(document.lineNear(node.startIndex)).search(/\S/);
    let end = this.#beforeBlanks(node.endIndex);
    for (let margin; (margin = this.#byEnd.get(end))?.isComment;) {
      if ((this.#indentationAt(margin!.start) ?? Infinity) > depth) break;
      end = this.#beforeBlanks(margin!.start);
    }
    return end;
  }

  #beforeBlanks(offset: number): number {
    while (/\s/.test(this.document.text.charAt(offset - 1))) offset--;
    return offset;
  }

  /** Undefined if the line has text before `offset`. */
  #indentationAt(offset: number): number | undefined {
    const start = this.document.start(this.document.lineAt(offset));
    return this.#beforeBlanks(offset) <= start ? offset - start : undefined;
  }
}
