import type { Span } from "../text/document.ts";

/** A syntax error, by its offsets in the checked text. */
export interface SyntaxFault extends Span {
  message: string;
}

/** A parser trapped, or ran out of stack or memory. The next load gets a fresh one. */
export class ParserCrash extends Error {
  constructor(cause: unknown) {
    super("the parser ran out of stack or memory, or crashed", { cause });
  }
}
