// A refused script's faults, for a model to read and for a program to log.
import { type Part, partsOf, say } from "../../answer/parts.ts";
import type { Form, Printer } from "../../answer/printer.ts";
import { clip, quote } from "../../text/escape.ts";
import { type CommandFault, MAX_FAULTS } from "../fault.ts";
import { isEdit, isOneLine, OPS, type Target } from "../input/command.ts";
import type { Failure, Reason, Rejection } from "../result.ts";

const MAX_QUOTED = 32;

export function diagnosticParts(faults: readonly CommandFault[], form: Form): Part[] {
  const parts = faults.flatMap((fault): Part[] => [
    {
      role: "failure",
      phrase: say(headingOf(fault), form === "tags" ? sourceLineOf(fault) : "", fault.message),
    },
    ...partsOf("context", (fault.context ?? []).map((line) => say("  ", line))),
  ]);
  if (faults.length < MAX_FAULTS) return parts;
  return [...parts, { role: "outcome", phrase: `hpatch: stopped after ${MAX_FAULTS} failures` }];
}

function headingOf({ command, path, reason }: CommandFault): string {
  const file = path === undefined ? "" : `, path ${quote(clip(path, 4096))}`;
  return `${clip(command.op, 40)}: command ${command.index}${file}, reason ${reason}: `;
}

/** A model finds its own line more easily than its fifth command. */
function sourceLineOf({ command: { line, text } }: CommandFault): string {
  const start = clip(text, MAX_QUOTED);
  return `script line ${line} [${start}${start === text ? "" : "…"}]: `;
}

const NEEDS_NEW_SCRIPT: Reason[] = ["active-file", "initialization", "file-path"];

export function failuresOf(faults: readonly CommandFault[], printer: Printer): Failure[] {
  const isShared = faults[0]?.reason === "language-syntax" &&
    faults[0].command !== faults.at(-1)!.command;
  return faults.map(({ command, path, reason, doubt, scope, handle, context = [] }) => ({
    command: command.index,
    path,
    reason,
    ...doubt && { doubt },
    scope: isShared
      ? "multi-command"
      : scope ?? (NEEDS_NEW_SCRIPT.includes(reason) ? "new-script" : "field-local"),
    suggestion: printer.lines(context).join("\n"),
    ...handle && { handle },
  }));
}

export function rejectionsOf(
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
    case "numbers":
      return isOneLine(target) ? "line" : "range";
    case "text":
      return target.count === 1 ? "text-single" : "text-multiple";
  }
}
