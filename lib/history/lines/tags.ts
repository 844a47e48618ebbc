// Follows line numbers from the version that a tag names.
import type { Fate, TaggedVersion, Whereabouts } from "../../change/file_history.ts";
import { take } from "../../text/lists.ts";
import { tagOf } from "../../text/hash.ts";
import type { Draft } from "../store/ring.ts";
import type { Store } from "../store/store.ts";
import { MAX_COMPARISONS, type Past } from "./past.ts";
import { runWith } from "./runs.ts";

/** A version that has the tag. */
interface Bearer {
  version: string;
  lineCount: number;
  wasPrinted?: boolean;
}

/** Six digits can name two versions. The index tells when a timeline has to be searched for more. */
export function indexTag(draft: Draft, tag: string, version: string): void {
  const versions = draft.get<string[]>(`tag ${tag}`) ?? [];
  draft.put(`tag ${tag}`, [...new Set([...versions, version])]);
}

export function taggedVersion(past: Past, tag: string, store: Store): TaggedVersion | undefined {
  const bearers = bearersOf(past, tag, store);
  if (bearers.length === 0) return undefined;
  const having = (line: number) => bearers.filter(({ lineCount }) => line < lineCount);
  return {
    lineCount: Math.max(...bearers.map(({ lineCount }) => lineCount)),
    follow: (lines) =>
      agreed(having(Math.max(...lines)).map(({ version }) => follow(past, version, lines))),
    isUnshown: (line) =>
      having(line).some(({ version, wasPrinted }) => wasPrinted && !wasShown(past, version, line)),
  };
}

function bearersOf(past: Past, tag: string, store: Store): Bearer[] {
  const bearers: Bearer[] = [];
  const sought = new Set(store.timelines.get<string[]>(`tag ${tag}`));
  for (const { version, tag: printed } of sought.size > 0 ? past.sightings() : []) {
    if (!printed || !sought.delete(version)) continue;
    bearers.push({ version, lineCount: printed.lineCount, wasPrinted: true });
    if (sought.size === 0) break;
  }
  const { present, file: { bytes, document } } = past;
  if (tagOf(bytes) === tag && !bearers.some(({ version }) => version === present)) {
    bearers.push({ version: present, lineCount: document.lineCount });
  }
  return bearers.length > 0 ? bearers : latelyEdited(past, tag, store);
}

/** A caller can work a tag out, and go on using it after the edit that it was first sent with. */
function latelyEdited(past: Past, tag: string, store: Store): Bearer[] {
  for (const { from } of take(past.sightings(), MAX_COMPARISONS)) {
    const image = from && store.edits.image(from.version);
    const lines = image && tagOf(image) === tag && past.fingerprints(from.version);
    if (lines) return [{ version: from.version, lineCount: lines.length }];
  }
  return [];
}

function follow(past: Past, version: string, lines: readonly number[]): Whereabouts {
  const courses = lines.map((line) => past.courseOf(version, line));
  const fates = courses.map((course) => course.get(past.present)!);
  const isWholeRange = lines[0] < lines[1] && fates.every(({ kind }) => kind === "untouched");
  return {
    fates,
    ...isWholeRange && { intrusion: past.intrusion(courses[0], courses[1], "anyone") },
  };
}

/** Where versions share a tag, a number holds only if it means the same line in all of them. */
function agreed([first, ...rest]: readonly Whereabouts[]): Whereabouts {
  if (rest.every((other) => JSON.stringify(other) === JSON.stringify(first))) return first;
  return { fates: first.fates.map(({ line }) => ({ kind: "doubtful", line })) };
}

function wasShown(past: Past, version: string, line: number): boolean {
  const fate = past.fateOf(version, line);
  const isSameLine = (other: Fate) => other.kind === "untouched" && other.line === fate.line;
  const tried = new Set<string>();
  for (const { version: seen, tag, occasion } of past.sightings()) {
    // A refusal shows the line under the present tag, where it can have another number.
    const isRefusal = occasion === "refusal" && seen === past.present;
    if (isRefusal && runWith(fate.line, tag?.lines)) return true;
    if (!runWith(line, tag?.lines)) continue;
    if (seen === version) return true;
    if (tried.has(seen) || tried.size === 2 * MAX_COMPARISONS) continue;
    tried.add(seen);
    if (isSameLine(past.fateOf(seen, line))) return true;
  }
  return false;
}
