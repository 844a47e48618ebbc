import type { Span } from "../../text/document.ts";
import { partitionPoint } from "../../text/lists.ts";
import type { Source } from "../source.ts";
import { type Parse, partsOf, type SyntaxNode, walk } from "./syntax_tree.ts";

/** Nodes whose children can be left out without breaking the syntax. */
const LISTS = /^(program|module|source_file|block|statement_block|class_body)$/;

/**
 * The lines of the statements that are far from all of `edits`, in order. What is left without them
 * is a skeleton that parses many times faster. Each list keeps its first and last statements, so that
 * no Python suite is left empty, and the statement after an edited one, where an error may show.
 */
export function farFromEdits(parse: Parse, { text }: Source, edits: readonly Span[]): Span[] {
  const isEdited = ({ start, end }: Span) =>
    edits[partitionPoint(edits.length, (i) => edits[i].end < start)]?.start <= end;
  const dropped = new Map<number, Span>();
  const dropFrom = (list: SyntaxNode) => {
    const statements = partsOf(list);
    for (const [i, statement] of statements.entries()) {
      const [before, after] = [statements[i - 1], statements[i + 1]];
      if (!before || !after || isEdited({ start: before.startIndex, end: after.startIndex })) {
        continue;
      }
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
  return [...dropped.values()].sort((a, b) => a.start - b.start);
}

/** A statement's lines and the empty ones after them, unless it shares a line with other code. */
function wholeLinesOf(statement: SyntaxNode, text: string): Span | undefined {
  const start = statement.startIndex - statement.startPosition.column;
  const tail = /;?[ \t]*((#|\/\/).*)?(\r?\n)+/y;
  tail.lastIndex = statement.endIndex;
  const isAlone = tail.test(text) && text.slice(start, statement.startIndex).trim() === "";
  return isAlone ? { start, end: tail.lastIndex } : undefined;
}
