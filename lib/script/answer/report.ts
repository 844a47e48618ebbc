import { type Document, formatRow } from "../../text/document.ts";
import { escapeControls, joinLines, previewRow } from "../../text/escape.ts";
import { append } from "../../text/lists.ts";
import type { Action } from "./actions.ts";
import { rowsOf } from "../input/command.ts";
import type { Mutation } from "../files/edit_set.ts";
import type { Evaluation } from "../edit/evaluate.ts";
import type { Revisions } from "../check/finalize.ts";
import { type Body, isMoved } from "../files/pending_files.ts";
import type { TargetAlias } from "../result.ts";
import type { Placement } from "../files/revision.ts";

const MAX_RANGES = 3;
const FALLBACK_ROWS = [0, 1, 2];

/** An effective command, with the text that it left. */
export interface Effect extends Placement {
  mutation: Mutation;
  body: Body;
  document: Document;
}

/** In script order. */
export function effectsOf(revisions: Revisions): Effect[] {
  return [...revisions].flatMap(([body, { document, placements }]) =>
    Array.from(placements, ([mutation, { start, last, end }]) => (
      { start, last, end, mutation, body, document }
    ))
  ).sort((a, b) => a.mutation.command.index - b.mutation.command.index);
}

export interface Report {
  text: string;
  /** The rows that it shows of each file. */
  rows: Map<Body, string[]>;
}

export function renderReport(
  { active }: Evaluation,
  revisions: Revisions,
  effects: readonly Effect[],
  actions: readonly Action[],
): Report {
  const shownRows = new Map<Body, string[]>();
  const lines = [
    active ? `in ${escapeControls(active.path)}` : "no active file",
    lastLine(effects.at(-1)),
    filesLine(actions),
  ];
  const show = (body: Body, document: Document, numbers: number[]) => {
    for (const row of rows(document, numbers)) {
      lines.push(row);
      append(shownRows, body, row);
    }
  };
  for (const { mutation: { command, file }, body, document, start, end } of effects) {
    const [first, last] = linesBetween(document, start, end);
    lines.push(`refs ${command.index} ${command.op} ${escapeControls(file.path)}`);
    show(body, document, [first - 1, first, last, last + 1]);
  }
  const final = active && revisions.get(active.body);
  if (final?.placements.size === 0) show(active!.body, final.document, FALLBACK_ROWS);
  return { text: joinLines(lines), rows: shownRows };
}

export function aliasesOf(effects: readonly Effect[]): TargetAlias[] {
  return effects.flatMap(({ mutation: { command, file }, document, start, last }) => {
    const written = rowsOf(command.target)?.map(formatRow);
    if (command.op !== "type" || command.value === "" || !written) return [];
    const [top, bottom] = linesBetween(document, start, last);
    return {
      path: file.path,
      before: command.target?.kind === "row" ? written[0] : written.join(".."),
      after: top === bottom ? document.row(top) : `${document.row(top)}..${document.row(bottom)}`,
    };
  });
}

/** Sorting imports can turn the two ends of an edit round. */
function linesBetween(document: Document, from: number, to: number): [number, number] {
  return [document.lineNear(Math.min(from, to)), document.lineNear(Math.max(from, to))];
}

/** An empty file still shows a row 1. */
function rows(document: Document, lines: number[]): string[] {
  return lines
    .filter((line, i) => line !== lines[i - 1] && line >= 0 && line < (document.lineCount || 1))
    .map((line) => previewRow(document, line));
}

function lastLine(effect?: Effect): string {
  if (!effect) return "last none";
  const { mutation: { command, file, spans }, body: { baseline } } = effect;
  const point = (offset: number) => {
    const { line, column } = baseline.position(offset);
    return `${line}:${column}`;
  };
  const ranges = spans.slice(0, MAX_RANGES).map(({ start, end }) =>
    `${point(start)}-${point(end)}`
  );
  const more = spans.length > MAX_RANGES ? ` +${spans.length - MAX_RANGES} more` : "";
  const path = escapeControls(file.path);
  return `last ${command.op} ${path} ${spans.length} ranges ${ranges.join(", ")}${more}`;
}

function filesLine(actions: readonly Action[]): string {
  const count = (test: (action: Action) => unknown) => actions.filter(test).length;
  return `files add=${count(({ file }) => !file.origin)}` +
    ` update=${count(({ file, document }) => file.origin && (document || file.mode))}` +
    ` move=${count(({ file }) => !file.removed && isMoved(file))}` +
    ` delete=${count(({ file }) => file.removed)}`;
}
