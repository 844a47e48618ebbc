import type { DoubtKind, DraftNote } from "../answer/note.ts";
import { type Phrase, say } from "../answer/parts.ts";
import { type Doubt, nameOfDoubt } from "../doubts/kinds.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import type { Header } from "./input/command.ts";
import type { Failure, Reason, Rejection } from "./result.ts";

/** Collection stops here, so that a huge bad input gets a prompt and finite answer. */
export const MAX_FAULTS = 1000;

/** What is wrong with a command. */
export interface Fault {
  reason: Reason;
  message: Phrase;
  /** Lines of verified repair context. */
  context?: Phrase[];
  /** Present if the command could be carried out, and `accept` can let it through. */
  doubt?: DoubtKind;
  /** The later commands still mean what they meant, so their faults are worth telling too. */
  isOfTarget?: boolean;
  /** Only where the reason alone does not settle it. */
  scope?: Failure["scope"];
  locations?: Pick<Rejection, "generatedLine" | "generatedColumn" | "valueLine">[];
}

export interface CommandFault extends Fault {
  command: Header;
  path?: string;
  /** Its name in a recovery payload, if a session has given it one. */
  handle?: string;
}

/** A doubt about a command, with what its refusal would show. */
export interface CommandDoubt extends Doubt {
  /** By default `other`. */
  reason?: Reason;
  context?: Phrase[];
}

export function refusalOf({ kind, fact, advice, reason = "other", context }: CommandDoubt): Fault {
  const message = say(fact, "; ", advice, ` ${nameOfDoubt(kind)}`);
  return { reason, message, context, doubt: kind };
}

export function noteOf({ kind, line, fact }: Doubt, path?: string): DraftNote {
  return { kind, path, line, message: fact };
}

/** Ends the work on one command. Whoever catches it knows the command and the path. */
export class Refusal {
  constructor(readonly fault: Fault) {}
}

export function refuse(reason: Reason, message: Phrase, extra?: Partial<Fault>): never {
  throw new Refusal({ reason, message, ...extra });
}

export function faultOf(error: unknown): Fault {
  if (error instanceof Refusal) return error.fault;
  throw error;
}

/** Refuses the command if the parser that it depends on reaches no verdict. */
export async function unlessUnparsed<T>(parsing: Promise<T>, consequence: string): Promise<T> {
  try {
    return await parsing;
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    refuse("other", `${error.message}, so ${consequence}`);
  }
}
