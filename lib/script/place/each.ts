// The files of an `each`. Only a script that has one loads this, and grep's walk with it.
import { RequestError } from "../../fs/request_error.ts";
import { readText } from "../../fs/text_file.ts";
import type { WorkTree } from "../../fs/work_tree.ts";
import { filesMatching } from "../../search/files_matching.ts";
import type { Document } from "../../text/document.ts";
import { counted, quote } from "../../text/escape.ts";
import { take } from "../../text/lists.ts";
import type { Note } from "../../answer/note.ts";
import type { EachCommand, TextTarget } from "../input/command.ts";
import { type Fault, refuse } from "../fault.ts";
import { type Patterns, searchFor } from "./matches.ts";
import type { PendingFile, PendingFiles } from "../files/pending_files.ts";
import { adviceOnNoMatch } from "./repair.ts";

export interface Selection {
  /** The files in which some command has a match, in grep's order. */
  files: PendingFile[];
  notes: Note[];
  /** For a command that has a match in none. */
  noMatch(target: TextTarget): Fault;
}

/** Opens only the files that will be edited, so that a large tree is never held in memory. */
export function select(each: EachCommand, pending: PendingFiles, patterns: Patterns): Selection {
  const { tree } = pending.overlay;
  const notes: Note[] = [];
  const listed = list(each.glob, tree, notes);
  const searches = each.edits.map(({ target }) =>
    searchFor((target as TextTarget).needle, patterns)
  );
  const hasMatch = (document: Document) =>
    searches.some((search) =>
      take(search(document, { start: 0, end: document.text.length }), 1).length > 0
    );
  // An earlier command can have moved or removed a file that the disk still has.
  const known = new Map(pending.all.map((file) => [file.origin?.location, file]));
  const files = listed.flatMap(({ path, location }) => {
    const file = known.get(location);
    if (file) return file.removed ? [] : [file];
    const document = glance(location, tree);
    return !document || hasMatch(document) ? [pending.open(path)] : [];
  });
  const noMatch = ({ needle }: TextTarget): Fault => ({
    reason: "occurrence-missing",
    message: listed.length === 0
      ? `no text file fits the glob ${quote(each.glob)}; write one glob without quotes, ` +
        "such as *.py or src/**/*.{ts,tsx}, and mind that ignored files are left out"
      : `found no match of the ${needle.form} in the ${counted(listed.length, "file")} of ` +
        `${quote(each.glob)}; ${adviceOnNoMatch(needle)}`,
  });
  return { files, notes, noMatch };
}

function list(glob: string, tree: WorkTree, notes: Note[]): { path: string; location: string }[] {
  try {
    return filesMatching(
      glob,
      tree,
      (message) => notes.push({ kind: "file-passed-over", message }),
    );
  } catch (error) {
    if (error instanceof RequestError) refuse("file-path", error.message);
    throw error;
  }
}

/** Undefined if the file has changed since the walk. Opening it then says what is wrong. */
function glance(location: string, tree: WorkTree): Document | undefined {
  try {
    return readText(tree.fs.stat(location)!, () => tree.fs.read(location), tree.encoding);
  } catch {
    return undefined;
  }
}
