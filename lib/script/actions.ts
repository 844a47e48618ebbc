import type { FileChange } from "../fs/file_change.ts";
import type { Document } from "../text/document.ts";
import { encode } from "../text/utf8.ts";
import type { Revisions } from "./finalize.ts";
import { isMoved, type PendingFile } from "./pending_files.ts";

export const NEW_FILE_MODE = 0o644;

/** The net effect of a script on one directory entry. */
export interface Action {
  file: PendingFile;
  /** Present if the file is new or its text has changed. */
  document?: Document;
}

/** In order of first touch. */
export function netActions(files: readonly PendingFile[], revisions: Revisions): Action[] {
  return files.flatMap((file): Action[] => {
    if (file.removed) return file.origin ? [{ file }] : [];
    const { document } = revisions.get(file.body) ?? {};
    if (!file.referent && (!file.origin || document !== file.body.baseline)) {
      return [{ file, document }];
    }
    return isMoved(file) ? [{ file }] : [];
  });
}

export function toFileChange(
  { file, document }: Action,
  display: (location: string) => string,
): FileChange {
  const { origin, removed } = file;
  const { mode = NEW_FILE_MODE, target } = origin?.entry ?? {};
  const bytes = file.referent ? undefined : file.body.bytes;
  const finalBytes = document ? encode(document.content) : bytes;
  return {
    before: origin && { path: display(origin.location), mode, target, bytes },
    after: removed ? undefined : { path: display(file.location), mode, target, bytes: finalBytes },
  };
}
