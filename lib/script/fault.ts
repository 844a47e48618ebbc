import { clip, escapeControls, joinLines, quote } from "../text/escape.ts";
import type { Note } from "../answer/note.ts";
import { type Header, isEdit, OPS, type Target } from "./input/command.ts";
import type { Failure, Reason, Rejection } from "./result.ts";

/** Collection stops here, so that a huge bad input gets a prompt and finite answer. */
export const MAX_FAULTS = 1000;

/** What is wrong with a command. */
export interface Fault {
  reason: Reason;
  message: string;
  /** Lines of verified repair context. */
  context?: string[];
  /** Only where the reason alone does not settle it. */
  scope?: Failure["scope"];
  locations?: Pick<Rejection, "generatedLine" | "generatedColumn" | "valueLine">[];
}

export interface CommandFault extends Fault {
  command: Header;
  path?: string;
}

/** A liberty taken with a command: a note as a rule, and under some flags a refusal. */
export interface Liberty {
  note: Note;
  refusal(flag: string): Fault;
}

/** Ends the work on one command. Whoever catches it knows the command and the path. */
export class Refusal {
  constructor(readonly fault: Fault) {}
}

export function refuse(reason: Reason, message: string, extra?: Partial<Fault>): never {
  throw new Refusal({ reason, message, ...extra });
}

export function faultOf(error: unknown): Fault {
  if (error instanceof Refusal) return error.fault;
  throw error;
}

export function renderFaults(faults: readonly CommandFault[]): string {
  const lines = faults.flatMap(({ command, path, reason, message, context = [] }) => [
    `${clip(command.op, 40)}: command ${command.index}${
      path === undefined ? "" : `, path ${quote(clip(path, 4096))}`
    }, reason ${reason}: ${message}`,
    ...context.map((line) => `  ${line}`),
  ]);
  if (faults.length >= MAX_FAULTS) lines.push(`hpatch: stopped after ${MAX_FAULTS} failures`);
  return joinLines(lines.map(escapeControls));
}

const NEEDS_NEW_SCRIPT: Reason[] = ["active-file", "initialization", "file-path"];

export function toFailure({ command, path, reason, scope, context = [] }: CommandFault): Failure {
  scope ??= NEEDS_NEW_SCRIPT.includes(reason) ? "new-script" : "field-local";
  return { command: command.index, path, reason, scope, suggestion: context.join("\n") };
}

export function toRejections(
  { command, path, reason, locations = [{}] }: CommandFault,
): Rejection[] {
  return locations.map((location) => ({
    command: command.index,
    sourceLine: command.line,
    operation: OPS.includes(command.op) ? command.op : "unknown",
    reason,
    target: isEdit(command) ? formOf(command.target) : undefined,
    path,
    ...location,
  }));
}

function formOf(target?: Target): Rejection["target"] {
  switch (target?.kind) {
    case "row":
      return "line";
    case "range":
      return "range";
    case "text":
      return target.count === 1 ? "text-single" : "text-multiple";
  }
}
