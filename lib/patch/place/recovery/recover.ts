import type { DraftNote } from "../../../answer/note.ts";
import { type FileText, quoted, say } from "../../../answer/parts.ts";
import { ParserCrash } from "../../../languages/syntax_fault.ts";
import type { Span } from "../../../text/document.ts";
import {
  anchorStacks,
  type Chunk,
  editGroups,
  leavesTrace,
  newSide,
  oldSide,
  withoutFinalBlank,
} from "../../input/instruction.ts";
import { AnchorBlocks } from "../anchor_blocks.ts";
import { seekAnchor } from "../first_fits.ts";
import { outsideBlock } from "../hunk_doubts.ts";
import { evidence, type LineEdit, MAX_CANDIDATES, type Placement, unplaced } from "../line_edit.ts";
import type { LineSearch } from "../line_index.ts";
import { reindented } from "../reindent.ts";
import { withEmptyLinesAdded } from "./blank_lines.ts";
import { findBreakage } from "./breakage.ts";
import { Candidates } from "./candidates.ts";
import { agreeingMappings } from "./mappings.ts";
import { anchorNotes, explainNotFound } from "./not_found.ts";
import { describe, type Objection, Objections } from "./objections.ts";

/**
 * Places each edit group on its own. `Candidates` finds the places of a group, and a mapping picks
 * one for each. Recovery succeeds only if all mappings give one result, and no `Objection` stands.
 */
export async function recover(
  search: LineSearch,
  chunks: readonly Chunk[],
  signal?: AbortSignal,
): Promise<Placement> {
  const { path } = search.file;
  for (const chunk of chunks) {
    const applied = placeAlreadyApplied(search, chunk);
    if (applied) return unplaced("replacement-found", [applied]);
  }
  const anchors = anchorStacks(chunks.map((chunk) => withEmptyLinesAdded(search, chunk)));
  try {
    const choices = await findChoices(new Candidates(search, signal), search, anchors);
    if (!Array.isArray(choices)) return choices;
    const mappings = agreeingMappings(search.document, choices);
    const lostAnchors = () => anchorNotes(search, [...anchors.values()].flat());
    if (!Array.isArray(mappings)) return { failure: mappings, notes: lostAnchors() };
    const objections = new Objections(search, anchors);
    const sound = mappings.filter((mapping) => !objections.to(mapping));
    const edits = sound.find((mapping) => !mapping.some((e) => objections.differingSide(e))) ??
      sound[0] ?? mappings[0];
    const objection = objections.to(edits) ??
      await findBreakage(path, search.document, edits, signal);
    if (!objection) {
      const doubts = [...contextDoubts(objections, edits), ...blockDoubts(search, anchors, edits)];
      return { edits, notes: [...doubts, ...recoveryNotes(objections, edits)] };
    }
    const notes = [objectionNote(search.file, objection), ...lostAnchors()];
    return { failure: evidence("not-found"), notes };
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    // Without the parser, no place can be shown to be the only one, or a harmless one.
    return unplaced("not-found");
  }
}

/** The candidates of each group, or the failure of the first that has none or too many. */
async function findChoices(
  candidates: Candidates,
  search: LineSearch,
  anchors: Map<Chunk, string[]>,
): Promise<LineEdit[][] | Placement> {
  const choices: LineEdit[][] = [];
  for (const group of [...anchors.keys()].flatMap(editGroups)) {
    const { chunk, removed, added } = group;
    const spans = await candidates.of(group);
    if (spans.length > MAX_CANDIDATES) {
      return { failure: { ...evidence("too-many-locations"), count: spans.length }, notes: [] };
    }
    if (spans.length === 0) {
      const replaces = removed.length > 0 && added.length > 0;
      const found = replaces ? await candidates.of({ ...group, removed: added }) : [];
      if (found.length > 0) return unplaced("replacement-found", found);
      const notes = explainNotFound(search, chunk, anchors.get(chunk)!);
      return { failure: evidence("not-found"), notes };
    }
    choices.push(spans.map((span) => reindented(search, { ...span, group, added })));
  }
  return choices;
}

function contextDoubts(objections: Objections, edits: readonly LineEdit[]): DraftNote[] {
  return edits.flatMap((edit): DraftNote[] => {
    const side = objections.differingSide(edit);
    if (!side) return [];
    const message = `${describe(side.context[0])} is not what the file has ${side.name} the change`;
    return [{ kind: "context-differs", line: (side.lines[0] ?? edit.start) + 1, message }];
  });
}

/** A hunk is held to its anchor's block here as well, though it is another that did not fit. */
function blockDoubts(
  search: LineSearch,
  stacks: Map<Chunk, string[]>,
  edits: readonly LineEdit[],
): DraftNote[] {
  const blocks = new AnchorBlocks(search.file.path, search.document);
  return edits.filter(({ group }) => group.isFirst).flatMap((edit) => {
    const { chunk, offset } = edit.group;
    const start = Math.max(0, edit.start - offset);
    const anchors = stacks.get(chunk)!.flatMap((text) => seekAnchor(search, text, 0) ?? [])
      .filter(({ line }) => line <= start);
    return outsideBlock(blocks, { chunk, anchors, start });
  });
}

/** The first note names the first context line that did not fit, as later ones are folded into it. */
function recoveryNotes(objections: Objections, edits: readonly LineEdit[]): DraftNote[] {
  const misfits = edits.map((edit) => objections.firstMisfit(edit));
  misfits[0] ??= misfits.find(Boolean);
  return edits.map(({ start }, i) => ({
    kind: "hunk-recovered",
    line: start + 1,
    message: "a hunk did not match as written, and recovery placed it" +
      (misfits[i] ? `; ${describe(misfits[i])} did not fit` : ""),
  }));
}

function objectionNote(file: FileText, { line: at, reason, remedy }: Objection): DraftNote {
  const line = Math.min(at, file.document.lineCount - 1);
  const row = line < 0 ? "" : say("; see ", quoted(file, line));
  const message = say(`the hunk was not recovered, as ${reason} (${remedy})`, row);
  return { kind: "recovery-refused", line: line + 1, message };
}

/** Where a chunk's new side is, if its old side is nowhere: the sign of a patch sent twice. */
function placeAlreadyApplied(search: LineSearch, written: Chunk): Span | undefined {
  const shorter = withoutFinalBlank(written);
  const chunk = shorter ?? written;
  const hasContext = chunk.lines.some(({ sign }) => sign === " ");
  if (!leavesTrace(chunk) || !hasContext || search.find(oldSide(chunk))) return undefined;
  const lines = newSide(chunk);
  const hit = search.find(lines);
  return hit && { start: hit.start, end: hit.start + lines.length };
}
