// Where Codex, given the patch of an edit, would write something else than the edit says. It takes
// a patch as lines of UTF-8, and ends each line that it writes as the file's first line ends.
import { isAbsolute } from "node:path";
import type { FileChange, FileVersion } from "../fs/file_change.ts";
import { endsLine, splitLines } from "../text/document.ts";
import { counted, quote } from "../text/escape.ts";
import { groupBy } from "../text/lists.ts";
import type { Note } from "../answer/note.ts";
import { decode } from "../text/utf8.ts";

const LINE_ENDS = [/(?<!\r)\n/, /\r\n/, /\r(?!\n)/];

/** What a patch cannot do of this change, if anything. */
export function obstacleTo({ before, after }: FileChange): string | undefined {
  if (!after) return undefined;
  const name = quote((before ?? after).path);
  if (before?.target !== undefined) return `move the symlink ${name}, which would become a copy`;
  const [old, text] = [before ? textOf(before) : "", textOf(after)];
  if (old === undefined || text === undefined) return `change ${name}, which is not UTF-8 text`;
  const possible = lineEndsOf(old).length > 0 ? lineEndsOf(old) : lineEndsOf("\n");
  const addsAKind = lineEndsOf(text).some((kind) => !possible.includes(kind));
  if (addsAKind || (before && differInLineEndsAlone(old, text))) {
    return `choose the line ends of ${name}`;
  }
}

/** What else Codex does in making these changes: one note for each kind of thing. */
export function sideEffectsOf(changes: readonly FileChange[]): Note[] {
  const effects = changes.flatMap(({ before, after }) => {
    if (!after) return [];
    const text = textOf(after) ?? "";
    const losesMode = before && before.path !== after.path && (before.mode & 0o755) !== 0o644;
    return [
      ...text !== "" && !endsLine(text) ? ["Codex added a final newline"] : [],
      ...lineEndsOf(text).length > 1 ? ["line ends are mixed; Codex chose those of new lines"] : [],
      ...losesMode ? [`the move did not keep mode ${before.mode.toString(8)}`] : [],
    ].map((message): Note => ({ kind: "patch-inexact", path: after.path, message }));
  });
  return Array.from(groupBy(effects, ({ message }) => message).values(), ([first, ...rest]) => {
    const others = rest.length > 0 ? ` (and in ${counted(rest.length, "other file")})` : "";
    return { ...first, message: first.message + others };
  });
}

/** Whether a header's path climbs with `..`, which is ambiguous from behind a symlink. */
export function climbs(patch: string): boolean {
  return Array.from(patch.matchAll(/^\*\*\* (?:\w+ File|Move to): ([^\n]*)/gm))
    .some(([, path]) => !isAbsolute(path) && path.split("/").includes(".."));
}

function textOf({ bytes }: FileVersion): string | undefined {
  return bytes && decode(bytes);
}

function lineEndsOf(text: string): RegExp[] {
  return LINE_ENDS.filter((kind) => kind.test(text));
}

/** A final newline is the exception, as Codex adds one anyway. */
function differInLineEndsAlone(old: string, text: string): boolean {
  if (old === text || (!endsLine(old) && text.startsWith(old))) return false;
  return splitLines(old).join("\n") === splitLines(text).join("\n") &&
    (old === "") === (text === "");
}
