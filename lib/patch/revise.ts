import type { RunOptions } from "../fs/run_options.ts";
import { refusingFlag } from "../text/caution.ts";
import type { Document } from "../text/document.ts";
import type { Note } from "../text/note.ts";
import type { Instruction } from "./instruction.ts";
import { matchChunks } from "./match.ts";
import { Refusal } from "./plan.ts";

/** A file's text after an update. Throws a `Refusal` if the chunks cannot be placed with trust. */
export async function reviseText(
  path: string,
  document: Document,
  { chunks }: Instruction,
  options: RunOptions,
): Promise<{ edited: Document; notes: Note[] }> {
  const match = await matchChunks(path, document, chunks);
  const notes = match.notes.map((note) => ({ ...note, path }));
  if (match.failure) throw new Refusal({ matching: match.failure }, notes);
  const doubt = notes.find(({ kind }) => refusingFlag(kind, options));
  if (doubt) {
    throw new Refusal({ error: { kind: "strict", path, line: doubt.line, detail: doubt.message } });
  }
  return { edited: document.with(match.text), notes };
}
