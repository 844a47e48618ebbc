import { indentationOf, type Span } from "../../text/document.ts";
import type { Grammar } from "../languages.ts";
import type { Source } from "../source.ts";
import { type Parse, type SyntaxNode, walk } from "./syntax_tree.ts";

/** What goes before and after a fragment so that it can be parsed, and before each of its lines. */
type Setting = [before: string, after: string, indentation?: string];

const TOP: Setting = ["", "\n"];
const SCRIPT: Setting[] = [TOP, ["function f() {\n", "\n}"], ["class C {\n", "\n}"], ["(", "\n)"]];
const SETTINGS: Partial<Record<Grammar, Setting[]>> = {
  javascript: SCRIPT,
  typescript: SCRIPT,
  tsx: SCRIPT,
  python: [TOP, ["def f():\n", "\n", "  "], ["class C:\n", "\n", "  "], ["(", "\n)\n"]],
  go: [
    ["package p\n", "\n"],
    ["package p\nfunc f() {\n", "\n}\n"],
    ["package p\nvar _ = (", ")\n"],
  ],
  java: [
    TOP,
    ["class C {\n", "\n}"],
    ["class C { void f() {\n", "\n} }"],
    ["class C { Object o = (", "\n); }"],
  ],
  scala: [
    TOP,
    ["object O {\n", "\n}"],
    ["object O { def f() = {\n", "\n} }"],
    ["object O { val v = (", "\n) }"],
  ],
};

/** Nodes that hold a list of statements or members. Which one holds a fragment is its setting. */
const CONTAINER = /^(program|module|source_file|compilation_unit|statement_list)$|block$|_body$/;

/** For each span of the source, whether it holds the fragment's tokens, nested in the same way. */
export function haveShape(
  parse: Parse,
  { language, text }: Source<Grammar>,
  fragment: readonly string[],
  spans: readonly Span[],
): boolean[] {
  const wanted = fragmentShape(parse, SETTINGS[language] ?? [], dedent(fragment));
  const hasShape = (root: SyntaxNode, span: Span) =>
    wanted !== undefined && !root.hasError && shapeOf(root, text, span) === wanted;
  return parse(text, (root) => spans.map((span) => hasShape(root, span)));
}

function dedent(lines: readonly string[]): string[] {
  const margin = lines.filter((line) => line.trim() !== "")
    .reduce((least, line) => Math.min(least, indentationOf(line).length), Infinity);
  return lines.map((line) => line.slice(margin));
}

function fragmentShape(parse: Parse, settings: Setting[], lines: string[]): string | undefined {
  for (const [before, after, indentation = ""] of settings) {
    const body = lines.map((line) => indentation + line).join("\n");
    const text = before + body + after;
    const span = { start: before.length, end: before.length + body.length };
    const parsed = parse(text, (root) => !root.hasError && { shape: shapeOf(root, text, span) });
    if (parsed) return parsed.shape;
  }
}

/** Each leaf of a stretch with its ancestry. Undefined unless two or more leaves make it up. */
function shapeOf(root: SyntaxNode, text: string, span: Span): string | undefined {
  const stretch = text.slice(span.start, span.end);
  const start = span.end - stretch.trimStart().length;
  const end = span.start + stretch.trimEnd().length;
  const shape: (string | number)[] = [];
  const types: string[] = [];
  let [reached, leaves, isWhole] = [start, 0, true];
  walk(root.descendantForIndex(start, end)!, (cursor, depth) => {
    const { startIndex, endIndex } = cursor;
    if (endIndex <= start || startIndex >= end) return false;
    const type = types[depth] = cursor.nodeType;
    const isLeaf = cursor.currentNode.childCount === 0;
    const token = isLeaf ? text.slice(startIndex, endIndex).replaceAll("\r\n", "\n") : "";
    // Some grammars have leaves for line ends, and some have none for the blanks in a string.
    const isInString = /(?<!concatenated_)string/.test(types[depth - 1] ?? "");
    if (isLeaf && token.trim() === "" && !isInString) return false;
    if (type === "," && isTrailingComma(cursor.currentNode, end)) {
      isWhole &&= text.slice(reached, startIndex).trim() === "";
      reached = endIndex;
      return false;
    }
    shape.push(depth, depth === 0 && CONTAINER.test(type) ? "" : type);
    if (!isLeaf) return true;
    const gap = text.slice(reached, startIndex);
    isWhole &&= startIndex >= start && gap.trim() === "";
    shape.push(
      isInString && cursor.currentNode.previousSibling ? gap : "",
      token.replace(/\r$/, ""),
    );
    [reached, leaves] = [endIndex, leaves + 1];
    return false;
  });
  isWhole &&= reached >= end && reached <= span.end;
  return isWhole && leaves >= 2 ? JSON.stringify(shape) : undefined;
}

/** Whether it is one that formatters add, before a bracket that closes by `end`. */
function isTrailingComma(comma: SyntaxNode, end: number): boolean {
  let next = comma.nextSibling;
  while (next?.isExtra) next = next.nextSibling;
  if (!next || next.endIndex > end || !/^[)\]}>]$/.test(next.type)) return false;
  // It makes a hole in `[,]`, and in Python a tuple of `a[b,]` and of the pattern `(b,)`.
  const list = comma.parent!;
  const isOnlyComma = list.children.filter((child) => child!.type === ",").length === 1;
  const makesTuple = isOnlyComma && /^(subscript|tuple_pattern)$/.test(list.type);
  return comma.previousSibling!.isNamed && !makesTuple;
}
