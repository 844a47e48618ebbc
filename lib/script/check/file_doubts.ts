// Doubts that show only in a file's final text.
import { describeImbalance, findImbalance } from "../../doubts/brackets.ts";
import { findBroughtMarker, findLeftMarker } from "../../doubts/conflict_markers.ts";
import { Document } from "../../text/document.ts";
import type { PendingFile } from "../files/pending_files.ts";
import { applyEdits } from "../files/revision.ts";
import { surplusOf } from "./edge_doubts.ts";
import type { MutationDoubt } from "./mutation_doubt.ts";

export function unbalancedBrackets({ path, body }: PendingFile): MutationDoubt | undefined {
  const { baseline, mutations } = body;
  const edits = body.edits.toArray();
  const imbalance = findImbalance(path, baseline.text, applyEdits(baseline, edits).text);
  if (!imbalance) return undefined;
  const culprit = edits.findLast((edit) => surplusOf(edit, baseline) * imbalance.surplus > 0);
  return {
    kind: "brackets-unbalanced",
    mutation: culprit?.mutation ?? mutations.at(-1)!,
    fact: `the edit leaves ${describeImbalance(imbalance)}`,
    advice: "check that the target and the value end at the same bracket",
  };
}

export function leftMarker({ body }: PendingFile): MutationDoubt | undefined {
  const { baseline, mutations } = body;
  const edited = applyEdits(baseline, body.edits.toArray());
  const final = new Document(edited.text);
  const left = findLeftMarker(baseline, final);
  if (left === undefined) return undefined;
  const marker = final.line(left);
  const line = baseline.lines().findIndex((text, line) =>
    text === marker && edited.survivor(baseline.start(line)) === final.start(left)
  );
  const remover = edited.splices.find(({ start, end }) =>
    /^[<=>|]{7}/m.test(baseline.text.slice(start, end))
  );
  return {
    kind: "conflict-markers",
    mutation: remover?.mutation ?? mutations.at(-1)!,
    lines: line < 0 ? undefined : [line],
    fact: "a marker of a merge conflict is left, although others of it are removed",
    advice: "remove all the markers of a conflict in one script, or none",
  };
}

export function broughtMarker({ path, body }: PendingFile): MutationDoubt | undefined {
  const edited = applyEdits(body.baseline, body.edits.toArray());
  const final = new Document(edited.text);
  const line = findBroughtMarker(path, body.baseline, final);
  if (line === undefined) return undefined;
  const writer = edited.extents.findIndex(({ end }) => end > final.start(line));
  return {
    kind: "conflict-markers",
    mutation: edited.splices.at(writer)!.mutation,
    fact: "the value has the markers of a SEARCH/REPLACE block, which would be written as text",
    advice: "give only the new lines as the value",
  };
}
