import type * as TreeSitter from "web-tree-sitter";
import { loadAsset, loadCommonJs } from "../../wasm/load.ts";
import { cached } from "../text/lists.ts";
import { TREE_SITTER } from "./assets.ts";
import { ParserCrash } from "./syntax_fault.ts";
import { type Grammar, LANGUAGES } from "./languages.ts";

export type SyntaxNode = TreeSitter.Node;

/** Parses `text` and lends its tree to `read`. No node outlives that call. */
export type Parse = <T>(text: string, read: (root: SyntaxNode) => T) => T;

interface Runtime {
  api: Promise<typeof TreeSitter>;
  parsers: Map<Grammar, Promise<Parse>>;
}

let current: Runtime | undefined;

export function loadParser(grammar: Grammar): Promise<Parse> {
  const runtime = current ??= { api: startRuntime(), parsers: new Map() };
  return cached(runtime.parsers, grammar, async (): Promise<Parse> => {
    const { Language, Parser } = await runtime.api;
    const language = await Language.load(loadAsset(LANGUAGES[grammar].grammar));
    const parser = new Parser().setLanguage(language);
    return (text, read) => {
      try {
        const tree = parser.parse(text)!;
        const result = read(tree.rootNode);
        tree.delete();
        return result;
      } catch (error) {
        // The heap cannot be trusted after a trap. Dropping the runtime frees its trees too.
        if (current === runtime) current = undefined;
        throw new ParserCrash(error);
      }
    };
  });
}

async function startRuntime(): Promise<typeof TreeSitter> {
  // Hiding `process` spares the time that the package would spend loading Node's `fs`.
  const hidden = { process: undefined, window: undefined };
  const api = loadCommonJs<typeof TreeSitter>(TREE_SITTER.script, hidden);
  await api.Parser.init({ wasmBinary: loadAsset(TREE_SITTER.wasm), printErr: () => {} });
  return api;
}

/**
 * Visits nodes in source order, without recursion, as trees can be very deep. It enters a node's
 * children only if `visit` returns true.
 */
export function walk(
  root: SyntaxNode,
  visit: (cursor: TreeSitter.TreeCursor, depth: number) => boolean,
): void {
  const cursor = root.walk();
  for (let depth = 0;;) {
    if (visit(cursor, depth) && cursor.gotoFirstChild()) {
      depth++;
      continue;
    }
    while (depth > 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      depth--;
    }
    if (depth === 0) return cursor.delete();
  }
}
