import { commit, type CommitFailure, type Operation, type Residue } from "../fs/transaction.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Note } from "../text/note.ts";
import { encode } from "../text/utf8.ts";
import { type Action, NEW_FILE_MODE } from "./actions.ts";
import { isMoved } from "./pending_files.ts";

export function commitActions(
  actions: readonly Action[],
  tree: WorkTree,
): CommitFailure | undefined {
  const operations = actions.flatMap(operationsFor);
  const directories = operations.flatMap(({ location }) =>
    tree.resolver.parentsOf(location).missing
  );
  return commit(tree.fs, [...new Set(directories)], operations);
}

function operationsFor({ file, document }: Action): Operation[] {
  const { origin, location } = file;
  const content = document &&
    { bytes: encode(document.content), attributes: origin?.entry ?? { mode: NEW_FILE_MODE } };
  if (!origin) return [{ location, before: {}, content }];
  const { entry } = origin;
  const old = { location: origin.location, before: { entry, bytes: file.body.bytes } };
  if (file.removed) return [old];
  if (!isMoved(file)) return [{ ...old, content }];
  return [{ location, before: {}, content: content ?? { source: origin.location, entry } }, old];
}

export function partedLinkNotes(actions: readonly Action[]): Note[] {
  return actions.filter(({ file, document }) => document && (file.origin?.entry.links ?? 1) > 1)
    .map(({ file }) => ({
      kind: "hard-link-parted",
      path: file.path,
      message: "a hard link was parted; the file's other names keep the old text",
    }));
}

const RESIDUE_WORDS: Record<Residue["state"], string> = {
  "changed": "was changed",
  "created": "was created",
  "removed": "was removed",
  "not-verified": "could not be verified",
  "temporary": "is a leftover temporary file",
  "directory": "is a leftover directory",
  "backup": "holds the old content of",
};

/** The first line says what failed; each further one names a path that is not as it was. */
export function describeCommitFailure(
  { phase, cause, residue }: CommitFailure,
  tree: WorkTree,
): string[] {
  const show = (location?: string) => location ? ` ${tree.display(location)}` : "";
  const what = cause
    ? `${phase} failed at${show(cause.location)}: ${cause.reason}`
    : "the edit was applied in full, but its backups could not all be removed";
  if (residue.length === 0) {
    return [`${what}; ${phase === "commit" ? "it was rolled back, and " : ""}no file was changed`];
  }
  return [
    `${what}; inspect these paths before any retry:`,
    ...residue.map(({ location, state, original }) =>
      ` ${show(location)} ${RESIDUE_WORDS[state]}${show(original)}`
    ),
  ];
}
