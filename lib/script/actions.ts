import type { Overlay } from "../change/overlay.ts";
import type { Outcome } from "../change/plan.ts";
import { type Content, newFile, type Step } from "../change/step.ts";
import type { Document } from "../text/document.ts";
import { encode } from "../text/utf8.ts";
import type { Revisions } from "./finalize.ts";
import { isMoved, type PendingFile } from "./pending_files.ts";

const NEW_FILE_MODE = 0o644;

/** The net effect of a script on one directory entry. */
export interface Action {
  file: PendingFile;
  /** Present if the file is new or its text has changed. */
  document?: Document;
  content?: Content;
}

/** In order of first touch. */
export function netActions(files: readonly PendingFile[], revisions: Revisions): Action[] {
  return files.flatMap((file): Action[] => {
    if (file.removed) return file.origin ? [{ file }] : [];
    const { document, lines } = revisions.get(file.body) ?? {};
    if (!file.referent && (!file.origin || document !== file.body.baseline)) {
      return [{ file, document, content: { bytes: encode(document!.content), lines } }];
    }
    return isMoved(file) ? [{ file }] : [];
  });
}

/** Plans an action on an overlay that has seen none of the script's commands. */
export function stepsFor({ file, content }: Action, overlay: Overlay): Step[] {
  const { origin, location } = file;
  if (!origin) return overlay.create(location, newFile(content!.bytes, { mode: NEW_FILE_MODE }));
  if (file.removed) return overlay.remove(origin.location);
  if (!content) return overlay.move(origin.location, location);
  return isMoved(file)
    ? overlay.moveEdited(origin.location, location, content)
    : overlay.rewrite(location, content);
}

/** As in a patch's summary, a move counts as a change of its destination. */
export function changedPathOf({ file }: Action): Outcome<unknown>["changedPaths"][number] {
  if (file.removed) return { action: "D", path: file.origin!.path };
  return { action: file.origin ? "M" : "A", path: file.path };
}
