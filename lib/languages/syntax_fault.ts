import { Stopped } from "../deadline/deadline.ts";
import type { Span } from "../text/document.ts";

/** A syntax error, by its offsets in the checked text. */
export interface SyntaxFault extends Span {
  message: string;
  /** If the parser gave up here, the offset at which it began to read again. */
  unreadUntil?: number;
  /** The function or declaration around it, if the parser knows. */
  part?: Span;
}

/** A parser. `baseline` is the file before its edits, where that decides what is allowed. */
export type FindFaults = (text: string, baseline: string) => SyntaxFault[];

/** A parser reached no verdict. The next load gets a fresh one. */
export class ParserCrash extends Error {
  constructor(cause: unknown) {
    super(describeCause(cause), { cause });
  }
}

function describeCause(cause: unknown): string {
  if (!(cause instanceof Stopped)) return "the parser ran out of stack or memory, or crashed";
  return `the parser ${cause.by === "signal" ? "was interrupted" : "ran out of its time budget"}`;
}

/** The error at which a parser gave up on the rest of `text`. */
export function fatalFault(text: string, offset: number, message: string): SyntaxFault {
  const start = Math.min(offset, text.length);
  return { start, end: Math.min(start + 1, text.length), message, unreadUntil: text.length };
}

/** A missing `)` or `,` is noticed at the start of the next line, but belongs where it is missing. */
export function backToCause(fault: SyntaxFault, text: string): SyntaxFault {
  if (!/\bexpected ["`][,)\]}]|[,)\]}]' expected/i.test(fault.message)) return fault;
  const end = text.slice(0, fault.start).trimEnd().length;
  const isNoticedLate = end > 0 && text.slice(end, fault.start).includes("\n") &&
    !",;{".includes(text[end - 1]);
  return isNoticedLate ? { ...fault, start: end - 1, end } : fault;
}

/** Errors are listed by their places, the outer before the inner. */
export function inOrder(faults: SyntaxFault[]): SyntaxFault[] {
  return faults.sort((a, b) => a.start - b.start || b.end - a.end);
}
