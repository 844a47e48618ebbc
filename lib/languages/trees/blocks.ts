import { Document, indentationOf, type Span } from "../../text/document.ts";
import type { Source } from "../source.ts";
import type { Parse, SyntaxNode } from "./syntax_tree.ts";

const BLOCKS = ["block", "statement_block"];

function statementsOf(block: SyntaxNode): SyntaxNode[] {
  return block.namedChildren.filter((node): node is SyntaxNode => node!.type !== "comment");
}

/** The one step by which the file indents its blocks, if it parses and has exactly one. */
export function indentationUnit(parse: Parse, { text }: Source): string | undefined {
  const document = new Document(text);
  return parse(text, (root) => {
    if (root.hasError) return undefined;
    const units = new Set<string>();
    for (const block of root.descendantsOfType(BLOCKS)) {
      const ownerLine = document.lineAt(block!.parent!.startIndex);
      const outer = indentationOf(document.line(ownerLine));
      for (const statement of statementsOf(block!)) {
        const line = document.lineAt(statement.startIndex);
        const inner = indentationOf(document.line(line));
        const extra = line > ownerLine && inner.startsWith(outer) ? inner.slice(outer.length) : "";
        if (/^( +|\t+)$/.test(extra)) units.add(extra);
      }
    }
    return units.size === 1 ? [...units][0] : undefined;
  });
}

/** Whether each `body` starts a whole statement directly inside the `if` that starts at `header`. */
export function areWrapped(
  parse: Parse,
  { text }: Source,
  wrappers: readonly { header: number; body: Span }[],
): boolean {
  return parse(text, (root) =>
    wrappers.every(({ header, body }) => {
      const owner = root.descendantForIndex(header, header + 1)?.parent;
      const block = owner?.type === "if_statement" && owner.childForFieldName("consequence");
      const statements = block && BLOCKS.includes(block.type) ? statementsOf(block) : [];
      return statements.length === 1 && statements[0].startIndex === body.start &&
        // Python counts a comment at the end of the line as part of the statement, or not.
        statements[0].endIndex <= body.end;
    }));
}
