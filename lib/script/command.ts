import type { Span } from "../text/document.ts";

/** `LINE:HASH`, with the line from 1 as written. */
export interface Row {
  line: number;
  hash: string;
}

export type LinesTarget = { kind: "row"; row: Row } | { kind: "range"; first: Row; last: Row };

export type Target =
  | LinesTarget
  | { kind: "text"; anchor?: Row; literal: string; count: number }
  | { kind: "eof" };

/** What is known of a command even if it does not parse. */
export interface Header {
  /** Its number among the commands, from 1. */
  index: number;
  /** Its line in the script, from 1. */
  line: number;
  op: string;
}

export interface PathCommand extends Header {
  op: "in" | "new" | "mv";
  path: string;
}

export interface RemoveCommand extends Header {
  op: "rm";
}

export interface EditCommand extends Header {
  op: "type" | "add";
  /** Absent for the initializer of a new file. */
  target?: Target;
  value: string;
  /** The closing word, if the value was a block. A diagnostic can point at a block's rows. */
  block?: string;
  /** Where the whole command, and its target, lie in the script. */
  source: Span;
  targetSource: Span;
}

export type Command = PathCommand | RemoveCommand | EditCommand;

export function isEdit(command: Header): command is EditCommand {
  return "value" in command;
}

export function formatRow({ line, hash }: Row): string {
  return `${line}:${hash}`;
}

/** The first and last row of a ROW or RANGE target. */
export function rowsOf(target?: Target): [Row, Row] | undefined {
  if (target?.kind === "row") return [target.row, target.row];
  return target?.kind === "range" ? [target.first, target.last] : undefined;
}

/** One spelling for all targets that mean the same. */
export function formatTarget(target: Target): string {
  if (target.kind === "eof") return "EOF";
  if (target.kind !== "text") return [...new Set(rowsOf(target)!.map(formatRow))].join("..");
  const { anchor, literal, count } = target;
  return [anchor && formatRow(anchor), JSON.stringify(literal), count > 1 && count]
    .filter(Boolean).join(" ");
}

/** The path inside a JSON string, which is how `hpatch grep` prints one. */
export function unquotePath(path: string): string | undefined {
  if (!path.startsWith('"') || !path.endsWith('"')) return undefined;
  try {
    return JSON.parse(path) || undefined;
  } catch {
    return undefined;
  }
}
