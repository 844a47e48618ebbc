// Tells the history which file each printed row belongs to.
import type { Excerpt } from "../change/plan.ts";
import { groupBy } from "../text/lists.ts";
import type { Action } from "./answer/actions.ts";
import type { Evaluation } from "./edit/evaluate.ts";
import type { PendingFile } from "./files/pending_files.ts";
import { aliasesOf, type Effect, type Report } from "./answer/report.ts";

/** A report shows each file as the script leaves it. */
export function excerptsOfReport(
  { rows }: Report,
  files: readonly PendingFile[],
  actions: readonly Action[],
  effects: readonly Effect[],
): Excerpt[] {
  const contents = new Map(actions.map(({ file, content }) => [file, content?.bytes]));
  const effectsOn = groupBy(effects, ({ body }) => body);
  return files.flatMap((file) => {
    const { location, body } = file;
    const bytes = contents.get(file) ?? body.source?.bytes;
    const text = rows.get(body)?.join("\n");
    if (file.referent || file.removed || !bytes || !text) return [];
    const aliases = aliasesOf(effectsOn.get(body) ?? []).map(({ after }) => after).join();
    return [{ location, bytes, text, aliases }];
  });
}

/** A diagnostic shows each file as the script found it. */
export function excerptsOfFaults({ files, faults }: Evaluation): Excerpt[] {
  const sources = new Map(
    files.flatMap(({ path, origin, body: { source } }) =>
      source ? [[path, source], [origin!.path, source]] as const : []
    ),
  );
  return faults.flatMap(({ path = "", message, context = [] }) => {
    const source = sources.get(path);
    // A message starts by quoting the row that it refuses, and offers rows only after a semicolon.
    const offers = message.slice(message.indexOf(";") + 1 || message.length);
    return source ? [{ ...source, text: [offers, ...context].join("\n") }] : [];
  });
}
