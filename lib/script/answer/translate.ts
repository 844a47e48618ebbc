import { RequestError } from "../../fs/request_error.ts";
import { diff, groupNearby, hunkLines, surround } from "../../text/diff.ts";
import { type Document, type Span, splitLines } from "../../text/document.ts";
import { joinLines, quote } from "../../text/escape.ts";
import { occurrences, take } from "../../text/lists.ts";
import type { Action } from "./actions.ts";
import { isMoved } from "../files/pending_files.ts";

const CONTEXT = 3;

/** What a patch cannot do among the actions, if anything. */
function untranslatable(actions: readonly Action[]): string | undefined {
  const moded = actions.find(({ file }) => file.mode);
  if (moded) return `set the mode of ${quote(moded.file.path)}`;
  // `apply_patch` moves a symlink by reading through it, and checks what it reads.
  const changed = new Set(actions.map(({ file }) => file));
  const link = [...changed].find((file) => !file.removed && changed.has(file.referent!));
  if (link) return `move the symlink ${quote(link.origin!.path)} and change its target too`;
  // A header is trimmed, and ends at a line break.
  const misread = actions.flatMap(({ file }) => [file.path, file.origin?.path ?? ""])
    .find((path) => /^\p{White_Space}|\p{White_Space}$|[\r\n]/u.test(path));
  return misread && `name ${quote(misread)}`;
}

/** The actions as a patch for `apply_patch`. */
export function translate(actions: readonly Action[]): string {
  const obstacle = untranslatable(actions);
  if (obstacle) throw new RequestError(`a patch cannot ${obstacle}; use --format git`);
  if (actions.length === 0) return "";
  return joinLines(["*** Begin Patch", ...actions.flatMap(instruction), "*** End Patch"]);
}

function instruction({ file, document }: Action): string[] {
  const { origin, path, body: { baseline } } = file;
  if (!origin) return [`*** Add File: ${path}`, ...linesOf(document!).map((line) => `+${line}`)];
  if (file.removed) return [`*** Delete File: ${origin.path}`];
  const before = linesOf(baseline);
  const changes = document ? hunks(before, linesOf(document)) : [];
  // `apply_patch` refuses an update without a hunk.
  const verification = before.length > 0 ? ["@@", ` ${before[0]}`] : ["@@", "-", "+"];
  return [
    `*** Update File: ${origin.path}`,
    ...isMoved(file) ? [`*** Move to: ${path}`] : [],
    ...changes.length > 0 ? changes : verification,
  ];
}

/** To `apply_patch`, a byte order mark is part of the first line. */
function linesOf(document: Document): string[] {
  return splitLines(document.content);
}

function hunks(before: string[], after: string[]): string[] {
  let cursor = 0;
  return groupNearby(diff(before, after), CONTEXT).flatMap((group) => {
    const span = widen(surround(group, CONTEXT, before.length), cursor, before);
    cursor = span.end;
    const lines = hunkLines(group, span)
      .map(({ sign, index }) => sign + (sign === "+" ? after : before)[index]);
    const needsEndMarker = span.end === before.length && before.at(-1) === "";
    return ["@@", ...lines, ...needsEndMarker ? ["*** End of File"] : []];
  });
}

/**
 * Adds leading context until the hunk's first match after `cursor` is its own place. That holds
 * at the latest when the context reaches the cursor.
 */
function widen({ start, end }: Span, cursor: number, lines: string[]): Span {
  // An empty last line is no help, because `apply_patch` can ignore it.
  const past = lines[end - 1] === "" ? end - 1 : end;
  const landsRight = () =>
    take(occurrences(lines.slice(start, past), (i) => lines[i], cursor, past), 1)[0] === start;
  for (let step = 1; start > cursor && !landsRight(); step *= 2) {
    start = Math.max(cursor, start - step);
  }
  return { start, end };
}
