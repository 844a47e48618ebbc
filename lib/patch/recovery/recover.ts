import { ParserCrash } from "../../languages/syntax_fault.ts";
import type { Span } from "../../text/document.ts";
import type { Note } from "../../text/note.ts";
import { type Chunk, editGroups, newSide, oldSide, withoutFinalBlank } from "../instruction.ts";
import { applyLineEdits, evidence, type LineEdit } from "../line_edit.ts";
import type { LineSearch } from "../line_index.ts";
import type { Match } from "../match.ts";
import { MAX_CANDIDATES } from "../matching_limits.ts";
import { Candidates } from "./candidates.ts";
import { firstDifference } from "./first_difference.ts";
import { chooseMapping } from "./mappings.ts";

/** Places each edit group on its own, and succeeds only if every way to do so gives one result. */
export async function recover(
  path: string,
  search: LineSearch,
  chunks: readonly Chunk[],
): Promise<Match> {
  for (const chunk of chunks) {
    const applied = placeAlreadyApplied(search, chunk);
    if (applied) return { failure: evidence("replacement-found", [applied]), notes: [] };
  }
  try {
    return await placeGroups(new Candidates(path, search), search, chunks);
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    // Without the token candidates, no place can be shown to be the only one.
    return { failure: evidence("not-found"), notes: [] };
  }
}

async function placeGroups(
  candidates: Candidates,
  search: LineSearch,
  chunks: readonly Chunk[],
): Promise<Match> {
  const choices: LineEdit[][] = [];
  for (const group of chunks.flatMap(editGroups)) {
    const spans = await candidates.of(group);
    if (spans.length > MAX_CANDIDATES) {
      return { failure: { ...evidence("too-many-locations"), count: spans.length }, notes: [] };
    }
    if (spans.length === 0) {
      const replaces = group.removed.length > 0 && group.added.length > 0;
      const found = replaces ? await candidates.of({ ...group, removed: group.added }) : [];
      return found.length > 0
        ? { failure: evidence("replacement-found", found), notes: [] }
        : { failure: evidence("not-found"), notes: firstDifference(search, group.chunk) };
    }
    choices.push(spans.map((span) => ({ ...span, group })));
  }
  const mapping = chooseMapping(search.document, choices);
  if (!Array.isArray(mapping)) return { failure: mapping, notes: [] };
  const notes = mapping.map(({ start }): Note => ({
    kind: "hunk-recovered",
    line: start + 1,
    message: "a hunk did not match as written, and recovery placed it without its context",
  }));
  return { text: applyLineEdits(search.document, mapping), notes };
}

/** Where a chunk's new side is, if its old side is nowhere: the sign of a patch sent twice. */
function placeAlreadyApplied(search: LineSearch, written: Chunk): Span | undefined {
  const shorter = withoutFinalBlank(written);
  const chunk = shorter ?? written;
  const groups = editGroups(chunk);
  const provesSomething = groups.some(({ added, above, below }) =>
    added.length > 0 || (above.length > 0 && below.length > 0)
  );
  const hasContext = chunk.lines.some(({ sign }) => sign === " ");
  if (!provesSomething || !hasContext || search.find(oldSide(chunk))) return undefined;
  const lines = newSide(chunk);
  const hit = search.find(lines);
  return hit && { start: hit.start, end: hit.start + lines.length };
}
