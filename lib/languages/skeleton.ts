import type { Span } from "../text/document.ts";
import { partitionPoint } from "../text/lists.ts";
import { Spliced } from "../text/splice.ts";
import { partsOf } from "./screen.ts";
import { type Parse, type SyntaxNode, walk } from "./tree_sitter.ts";

/** Nodes whose children can be left out without breaking the syntax. */
const LISTS = /^(program|module|source_file|block|statement_block|class_body)$/;

/**
 * `text` with blanks in place of the statements that are far from all of `edits`. It has the same
 * offsets and lines, and parses many times faster. Each list keeps its first statement, so that no
 * Python suite is left empty, and the neighbours of each statement that is edited.
 */
export function skeletonOf(parse: Parse, text: string, edits: readonly Span[]): string {
  const isEdited = ({ start, end }: Span) =>
    edits[partitionPoint(edits.length, (i) => edits[i].end < start)]?.start <= end;
  const dropped = new Map<number, Span>();
  const dropFrom = (list: SyntaxNode) => {
    const statements = partsOf(list);
    for (const [i, statement] of statements.entries()) {
      const [before, after = statement] = [statements[i - 1], statements[i + 1]];
      if (!before || isEdited({ start: before.startIndex, end: after.endIndex })) continue;
      // A decorator is a sibling of its method, and cannot stay without it.
      if (statement.hasError || [before, statement].some(({ type }) => type === "decorator")) {
        continue;
      }
      const lines = wholeLinesOf(statement, text);
      if (lines) dropped.set(statement.id, lines);
    }
  };
  parse(text, (root) =>
    walk(root, (cursor) => {
      if (dropped.has(cursor.nodeId)) return false;
      if (LISTS.test(cursor.nodeType)) dropFrom(cursor.currentNode);
      return cursor.endPosition.row > cursor.startPosition.row;
    }));
  const blanks = [...dropped.values()].sort((a, b) => a.start - b.start).map(({ start, end }) => (
    { start, end, text: text.slice(start, end).replace(/[^\r\n]/g, " ") }
  ));
  return new Spliced(text, blanks).text;
}

/** The span of a statement and its semicolon, unless it shares a line with other code. */
function wholeLinesOf(
  { startIndex, endIndex, startPosition }: SyntaxNode,
  text: string,
): Span | undefined {
  const tail = /;?(?=[ \t]*([\r\n#]|\/\/|$))/y;
  tail.lastIndex = endIndex;
  const isAlone = tail.test(text) &&
    !text.slice(startIndex - startPosition.column, startIndex).trim();
  return isAlone ? { start: startIndex, end: tail.lastIndex } : undefined;
}
