import type * as TreeSitter from "web-tree-sitter";
import { loadAsset } from "../../wasm/load.ts";
import { cached } from "../text/lists.ts";
import { decode } from "../text/utf8.ts";
import { ParserCrash } from "./syntax_fault.ts";
import type { Grammar } from "./languages.ts";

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
    const language = await Language.load(loadAsset(`tree-sitter/${grammar}.wasm`));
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

/**
 * The package keeps its WebAssembly instance in a module variable, so an import could never
 * replace a crashed one. Evaluating its CommonJS build can. Hiding `process` also spares the time
 * that it would spend loading Node's `fs`.
 */
async function startRuntime(): Promise<typeof TreeSitter> {
  const module = { exports: {} as typeof TreeSitter };
  const source = decode(loadAsset("tree-sitter/runtime.txt"))!;
  new Function("module", "exports", "process", "window", source)(module, module.exports);
  await module.exports.Parser.init({
    wasmBinary: loadAsset("tree-sitter/runtime.wasm"),
    printErr: () => {},
  });
  return module.exports;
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
