// What has been seen of one location, in order. It is stored in pages, so that adding to it and
// reading its latest events cost the same however long it is.
import type { Span } from "../text/document.ts";
import type { LineMap } from "../text/line_map.ts";
import type { Draft, Reader } from "./store.ts";

/** The version of a location that holds no file. */
export const NO_FILE = "";

/** A version of the file was seen or made. Versions are named by their digests. */
export interface Sighting {
  version: string;
  time?: number;
  /** hpatch wrote it. */
  isMade?: true;
  /** hpatch made it from this version, whose untouched lines went there. */
  from?: { version: string; lines: LineMap };
  /** The lines, from 0, that a read or a search printed. */
  listed?: [start: number, end: number][];
  /** Whatever looked like a row in a report or a refusal, with a blank on each side. */
  printed?: string;
  /** The same for the rows that a session's aliases lead to. */
  aliased?: string;
  /** It was copied from where the file was before a move. */
  isCarried?: true;
  /** The version was only previewed, and counts once the file is found to have it. */
  isPreview?: true;
}

interface Page {
  number: number;
  sightings: Sighting[];
}

const PAGE_SIGHTINGS = 16;
const PAGE_CHARACTERS = 8192;
const MAX_SIGHTINGS = 512;

const keyOf = ({ epoch }: Reader, location: string, page: number | "last") =>
  `lines ${epoch} ${page} ${location}`;

export function addSighting(draft: Draft, location: string, sighting: Sighting): void {
  let { number, sightings } = draft.get<Page>(keyOf(draft, location, "last")) ??
    { number: 0, sightings: [] };
  sighting = { isMade: sighting.from && true, time: Date.now() - Date.now() % 60_000, ...sighting };
  if (JSON.stringify(sightings.at(-1)) === JSON.stringify(sighting)) return;
  if (sightings.length >= PAGE_SIGHTINGS || JSON.stringify(sightings).length > PAGE_CHARACTERS) {
    draft.put(keyOf(draft, location, number), { number, sightings });
    [number, sightings] = [number + 1, []];
  }
  draft.put(keyOf(draft, location, "last"), { number, sightings: [...sightings, sighting] });
}

/** The latest first. */
export function* sightingsOf(reader: Reader, location: string): Generator<Sighting> {
  let page = reader.get<Page>(keyOf(reader, location, "last"));
  for (let count = 0; page && count < MAX_SIGHTINGS; count += page?.sightings.length ?? 0) {
    yield* page.sightings.toReversed();
    page = page.number > 0 ? reader.get<Page>(keyOf(reader, location, page.number - 1)) : undefined;
  }
}

/** Lines that are in order, as runs. */
export function runsOf(lines: readonly number[]): NonNullable<Sighting["listed"]> {
  const runs: Span[] = [];
  for (const line of lines) {
    if (runs.at(-1)?.end === line) runs.at(-1)!.end++;
    else runs.push({ start: line, end: line + 1 });
  }
  return runs.map(({ start, end }) => [start, end]);
}
