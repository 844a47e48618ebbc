// What a script's commands have left, in terms of the files' final texts.
import { type FileText, type Phrase, target } from "../../answer/parts.ts";
import { type Document, formatRow } from "../../text/document.ts";
import type { Revisions } from "../check/finalize.ts";
import type { Mutation } from "../files/edit_set.ts";
import { type Body, holdsText, type PendingFile } from "../files/pending_files.ts";
import type { Placement } from "../files/revision.ts";
import { rowsOf } from "../input/command.ts";
import type { TargetAlias } from "../result.ts";
import type { Action } from "./actions.ts";

/** An effective command, and where its text lies. */
export interface Effect extends Placement {
  mutation: Mutation;
  body: Body;
  final: FileText;
}

export type FinalFiles = Map<Body, FileText>;

/** Each surviving file as the script leaves it. */
export function finalFilesOf(
  files: readonly PendingFile[],
  revisions: Revisions,
  actions: readonly Action[],
): FinalFiles {
  const contents = new Map(actions.map(({ file, content }) => [file, content?.bytes]));
  return new Map(
    files.filter(holdsText).map((file) => {
      const { path, location, body } = file;
      const bytes = contents.get(file) ?? body.file.bytes;
      return [body, { path, location, bytes, document: revisions.get(body)!.document }];
    }),
  );
}

/** In script order. */
export function effectsOf(revisions: Revisions, files: FinalFiles): Effect[] {
  return [...revisions].flatMap(([body, { placements }]) =>
    Array.from(placements, ([mutation, placement]) => (
      { ...placement, mutation, body, final: files.get(body)! }
    ))
  ).sort((a, b) => a.mutation.command.index - b.mutation.command.index);
}

/** Where each replaced row or range went: for the caller, and as lines for the history. */
export function aliasesOf(
  effects: readonly Effect[],
): { targetAliases: TargetAlias[]; aliased: Phrase[] } {
  const [targetAliases, aliased]: [TargetAlias[], Phrase[]] = [[], []];
  for (const { mutation: { command, file }, final, start, last } of effects) {
    const written = rowsOf(command.target)?.map(formatRow);
    if (command.op !== "type" || command.value === "" || !written) continue;
    const { document } = final;
    const [top, bottom] = linesBetween(document, start, last);
    targetAliases.push({
      path: file.path,
      before: command.target?.kind === "row" ? written[0] : written.join(".."),
      after: top === bottom ? document.row(top) : `${document.row(top)}..${document.row(bottom)}`,
    });
    aliased.push(target(final, top, bottom));
  }
  return { targetAliases, aliased };
}

/** Sorting imports can turn the two ends of an edit round. */
export function linesBetween(document: Document, from: number, to: number): [number, number] {
  return [document.lineNear(Math.min(from, to)), document.lineNear(Math.max(from, to))];
}
