import { indentationOf, type Span } from "../../text/document.ts";
import type { SyntaxFault } from "../syntax_fault.ts";

/** A logical line of Python: physical lines joined by brackets, strings and backslashes. */
export interface Statement {
  /** The offset of its first token. */
  start: number;
  indentation: string;
  /** Its first word, after any `async`; `@` for a decorator. */
  keyword: string;
  endsWithColon: boolean;
}

export interface LongString extends Span {
  /** It documents its function or class, and is indented with that. */
  isDocstring?: boolean;
}

export interface PythonLayout {
  statements: Statement[];
  /** Strings that span several lines. */
  longStrings: LongString[];
  /** What means no more than a blank: comments, and line breaks inside brackets. */
  filler: Span[];
  /** Unbalanced brackets, unclosed strings, and statements that stop after an operator. */
  faults: SyntaxFault[];
}

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** Finds the statements of Python source, by the rules of CPython's tokenizer. */
export function lexPython(text: string): PythonLayout {
  const layout: PythonLayout = { statements: [], longStrings: [], filler: [], faults: [] };
  const report = (start: number, message: string) =>
    layout.faults.push({ start, end: start + 1, message });
  const anyToken = /#[^\r\n]*|\\(?:\r\n?|\n)|\r\n?|\n|[\w\x80-\uffff]+|[^ \t\f]/g;
  // Inside brackets, names, numbers and operators change nothing here.
  const bracketedToken = /#[^\r\n]*|\\(?:\r\n?|\n)|\r\n?|\n|["'()[\]{}]/g;
  const brackets: number[] = [];
  let statement: Statement | undefined;
  let lineStart = 0;
  let last = { token: "", start: 0 };
  for (let at = 0;;) {
    const tokens = brackets.length > 0 ? bracketedToken : anyToken;
    tokens.lastIndex = at;
    const match = tokens.exec(text);
    if (!match) break;
    const [token, start] = [match[0], match.index];
    at = tokens.lastIndex;
    const isBreak = token[0] === "\n" || token[0] === "\r";
    if (isBreak || token[0] === "#") {
      if (isBreak && brackets.length === 0) {
        if (statement && needsOperand(statement, last.token, text[last.start - 1])) {
          report(last.start, `the line ends after "${last.token}"`);
        }
        [statement, lineStart] = [undefined, at];
      } else layout.filler.push({ start, end: at });
      continue;
    }
    if (token[0] === "\\" && token.length > 1) continue;
    if (!statement) {
      const margin = text.slice(lineStart, start);
      const indentation = indentationOf(margin.slice(margin.lastIndexOf("\f") + 1));
      layout.statements.push(
        statement = { start, indentation, keyword: token, endsWithColon: false },
      );
    } else if (statement.keyword === "async") statement.keyword = token;
    statement.endsWithColon = token === ":";
    last = { token, start };

    if (token === '"' || token === "'") {
      const { end, closed } = scanString(text, start);
      if (!closed) report(start, "this string is never closed");
      const isDocstring = /^[ru]?$/i.test(text.slice(statement.start, start)) &&
        /^(def|class)$/.test(layout.statements.at(-2)?.keyword ?? "") &&
        /^[ \t]*(#|\r|\n|$)/.test(text.slice(end, end + 80));
      if (/[\r\n]/.test(text.slice(start, end))) {
        layout.longStrings.push({ start, end, isDocstring });
      }
      at = end;
    } else if ("([{".includes(token)) brackets.push(start);
    else if (")]}".includes(token)) {
      const opener = text[brackets.pop() ?? -1];
      if (!opener) report(start, `unmatched "${token}"`);
      else if (CLOSERS[opener] !== token) report(start, `"${token}" does not close "${opener}"`);
    }
  }
  for (const start of brackets) report(start, `"${text[start]}" is never closed`);
  return layout;
}

/** Tree-sitter would take the operand from the next line. `1.`, `...` and `import *` need none. */
function needsOperand({ keyword }: Statement, token: string, before: string): boolean {
  if (token === ".") return !/[.\d]/.test(before);
  if (token === "*") return keyword !== "from";
  return /^([-+/%@&|^~<>=]|and|as|assert|del|else|from|if|import|in|is|not|or)$/.test(token);
}

const FORMAT_PREFIX = /(?:^|\W)(?:[ft]r?|r[ft])$/i;
const MAX_STRING_NESTING = 150;

/** Scans the string whose quote is at `start`. The fields of an f-string can hold more strings. */
function scanString(text: string, start: number, nesting = 0): { end: number; closed: boolean } {
  const triple = text[start].repeat(3);
  const quote = text.startsWith(triple, start) ? triple : text[start];
  const hasFields = nesting < MAX_STRING_NESTING &&
    FORMAT_PREFIX.test(text.slice(Math.max(0, start - 3), start));
  // What is open inside the string: brackets of a field, and ":" for its format specification.
  const open: string[] = [];
  for (let at = start + quote.length; at < text.length; at++) {
    const char = text[at];
    if (open.length > 0 && open.at(-1) !== ":") {
      if (char === '"' || char === "'") {
        const inner = scanString(text, at, nesting + 1);
        if (!inner.closed) return inner;
        at = inner.end - 1;
      } else if (char in CLOSERS) open.push(char === "{" ? "{{" : char);
      else if (")]}".includes(char)) open.pop();
      else if (char === ":" && open.at(-1) === "{") open[open.length - 1] = ":";
    } else if (text.startsWith(quote, at)) return { end: at + quote.length, closed: true };
    else if (char === "\\") {
      if (text.startsWith("\r\n", at + 1)) at += 2;
      else if (!hasFields || !"{}".includes(text[at + 1])) at++;
    } else if (quote !== triple && (char === "\n" || char === "\r")) {
      return { end: at, closed: false };
    } else if (hasFields && char === "{") {
      if (open.length === 0 && text[at + 1] === "{") at++;
      else open.push("{");
    } else if (char === "}") open.pop();
  }
  return { end: text.length, closed: false };
}
