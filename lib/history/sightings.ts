// Turns what a run has done and shown into entries of the files' timelines.
import type { Printed } from "../answer/printed.ts";
import { invert, type LineMap } from "../text/line_map.ts";
import { groupBy, take } from "../text/lists.ts";
import { digestOf } from "./digest.ts";
import type { Effect } from "./effect.ts";
import type { Draft, Reader } from "./store.ts";
import { addSighting, NO_FILE, runsOf, type Sighting, sightingsOf } from "./timeline.ts";

/** How much of its past a file takes along when it is moved. */
const CARRIED_SIGHTINGS = 64;

export function noteListing(draft: Draft, printed: readonly Printed[]): void {
  for (const { location, bytes, lines } of printed) {
    draft.keep(bytes);
    addSighting(draft, location, { version: digestOf(bytes), listed: runsOf(lines) });
  }
}

/** Notes the versions that an edit has made, and the rows that its answer shows. */
export function noteEdit(
  draft: Draft,
  { effect, printed: all, isPreview }: {
    printed: readonly Printed[];
    effect?: Effect;
    isPreview?: true;
  },
): void {
  const made = effect ? versionsMade(effect) : new Map<string, Sighting>();
  if (effect && !isPreview) carryTimelines(draft, effect);
  const rowsIn = (some: Printed[]) =>
    some.flatMap(({ document, lines }) => lines.map((line) => document.row(line))).join(" ") ||
    undefined;

  for (const [location, own] of groupBy(all, ({ location }) => location)) {
    const printed = rowsIn(own.filter(({ form }) => form !== "alias"));
    const rows = { printed, aliased: rowsIn(own.filter(({ form }) => form === "alias")) };
    if (!rows.printed && !rows.aliased) continue;
    const { bytes } = own[0];
    const sighting = made.get(location);
    draft.keep(bytes);
    if (sighting?.version === digestOf(bytes)) Object.assign(sighting, rows);
    else addSighting(draft, location, { version: digestOf(bytes), ...rows });
  }
  for (const [location, sighting] of made) {
    if (!isPreview || sighting.printed || sighting.aliased) {
      addSighting(draft, location, { ...sighting, isPreview });
    }
  }
}

function versionsMade(effect: Effect): Map<string, Sighting> {
  const oldVersions = new Map(effect.transitions.map((one) => [one.location, one.before?.version]));
  return new Map(effect.transitions.flatMap(({ location, before, after }) => {
    if (before?.version === after?.version) return [];
    const version = after?.version ?? NO_FILE;
    const descent = effect.descentOf(location);
    const old = oldVersions.get(descent?.origin ?? location);
    const from = old && old !== version ? { version: old, lines: descent?.lines ?? [] } : undefined;
    return [[location, { version, from }]];
  }));
}

/** The rows that were printed under a file's old name go on working under the new one. */
function carryTimelines(draft: Draft, { transitions }: Effect): void {
  const pasts = transitions.flatMap(({ location, from }) =>
    from ? [[location, take(sightingsOf(draft, from), CARRIED_SIGHTINGS)] as const] : []
  );
  for (const [location, past] of pasts) {
    // The lines of whatever had this name before are gone, however like the newcomer's they are.
    addSighting(draft, location, { version: NO_FILE });
    for (const sighting of past.toReversed()) {
      addSighting(draft, location, { ...sighting, isCarried: true });
    }
  }
}

/** Where lines go between two versions, if an edit at one of the locations has led either way. */
export function linesBetween(
  reader: Reader,
  locations: readonly string[],
  old: string | undefined,
  fresh: string | undefined,
): LineMap {
  for (const location of locations) {
    for (const { version, from } of sightingsOf(reader, location)) {
      if (from && from.version === old && version === fresh) return from.lines;
      if (from && from.version === fresh && version === old) return invert(from.lines);
    }
  }
  return [];
}
