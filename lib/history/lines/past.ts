import type { Baseline, Fate } from "../../change/file_history.ts";
import { compose, follow, followNear, type LineMap } from "../../text/line_map.ts";
import { cached } from "../../text/lists.ts";
import { digestOf } from "../store/digest.ts";
import { Alignment } from "./alignment.ts";
import { type Fingerprints, fingerprintsOf } from "./fingerprints.ts";
import type { Sighting } from "./timeline.ts";

/** So many changes by other writers are followed one by one. Those before are taken as one. */
export const MAX_COMPARISONS = 8;
const HOUR_MS = 60 * 60 * 1000;

/** One change on the way from a version to the present. Only hpatch's own have `lines`. */
interface Hop {
  from: string;
  to: string;
  lines?: LineMap;
}

/** The fate of one line in each version from its own to the present. */
export type Course = Map<string, Fate>;

/** The versions that have led to a file as it is now. It reads no more of them than it is asked for. */
export class Past {
  readonly present: string;
  /** The sightings that count and have been read so far, the latest first. */
  #sightings: Sighting[] = [];
  /** Content that has come back is the version that it was, so each leaves where it was last seen. */
  #hops = new Map<string, Hop>();
  /** The version that came after all the sightings that are still unread. */
  #earliest: string;
  /** The version that is `MAX_COMPARISONS` changes by other writers back. */
  #horizon?: string;
  #comparisons = 0;
  #realVersions: Set<string>;
  #fingerprints = new Map<string, Fingerprints | undefined>();
  #alignments = new Map<Hop, Alignment | undefined>();

  constructor(
    readonly file: Baseline,
    private readonly unread: Iterator<Sighting>,
    private readonly storedFingerprints: (version: string) => Fingerprints | undefined,
    private readonly now: number,
  ) {
    this.present = this.#earliest = digestOf(file.bytes);
    this.#realVersions = new Set([this.present]);
  }

  /** The latest first. */
  *sightings(): Generator<Sighting> {
    for (let i = 0; i < this.#sightings.length || this.#readMore(); i++) yield this.#sightings[i];
  }

  isWithinTheHour({ time }: Sighting): boolean {
    return this.now - time <= HOUR_MS;
  }

  fingerprints(version: string): Fingerprints | undefined {
    const isPresent = version === this.present;
    return cached(
      this.#fingerprints,
      version,
      () => isPresent ? fingerprintsOf(this.file.document) : this.storedFingerprints(version),
    );
  }

  /** The version has to be the present one, or that of a sighting that has been read. */
  courseOf(version: string, line: number): Course {
    let fate: Fate = { kind: "untouched", line };
    const course = new Map([[version, fate]]);
    for (const hop of this.#hopsFrom(version)) course.set(hop.to, fate = this.#after(hop, fate));
    return course;
  }

  fateOf(version: string, line: number): Fate {
    return this.courseOf(version, line).get(this.present)!;
  }

  /** Where, in the present, something has been changed between two lines that are untouched. */
  intrusion(top: Course, bottom: Course, by: "anyone" | "another-writer"): number | undefined {
    const since = [...top.keys()].find((version) => bottom.has(version))!;
    let intrusion: Fate | undefined;
    for (const hop of this.#hopsFrom(since)) {
      if (intrusion) intrusion = this.#after(hop, intrusion);
      else if (!hop.lines || by === "anyone") {
        const [old, fresh] = [hop.from, hop.to].map((version) => {
          const first = top.get(version)!.line;
          return { first, length: bottom.get(version)!.line + 1 - first };
        });
        const intact = this.#countIntact(hop, old.first, fresh.first, old.length);
        if (intact === old.length && old.length === fresh.length) continue;
        intrusion = { kind: "changed", line: fresh.first + intact };
      }
    }
    return intrusion && Math.min(intrusion.line, bottom.get(this.present)!.line);
  }

  /** How many lines in a row, of at most `length`, a hop takes from `start` to `place`. */
  #countIntact(hop: Hop, start: number, place: number, length: number): number {
    let count = 0;
    if (hop.lines) {
      for (const [offset, after, kept] of compose([[0, start, length]], hop.lines)) {
        if (offset === count && after === place + count) count += kept;
      }
    } else {
      const { before, after } = this.#alignment(hop)!;
      while (count < length && before[start + count] === after[place + count]) count++;
    }
    return count;
  }

  *#hopsFrom(version: string): Generator<Hop> {
    for (let hop = this.#hops.get(version); hop; hop = this.#hops.get(hop.to)) yield hop;
  }

  #after(hop: Hop, { kind, line }: Fate): Fate {
    let next: Fate = { kind: "doubtful", line };
    if (hop.lines) {
      const isKept = follow(hop.lines, line) !== undefined;
      next = { kind: isKept ? "untouched" : "changed", line: followNear(hop.lines, line) };
    } else {
      const alignment = this.#alignment(hop);
      if (alignment && line < alignment.before.length) next = alignment.fateOf(line);
    }
    return { kind: kind === "untouched" ? next.kind : kind, line: Math.max(0, next.line) };
  }

  #alignment(hop: Hop): Alignment | undefined {
    return cached(this.#alignments, hop, () => {
      const [before, after] = [this.fingerprints(hop.from), this.fingerprints(hop.to)];
      return before && after && new Alignment(before, after);
    });
  }

  /** Reads on to the next sighting that counts. Returns false at the end. */
  #readMore(): boolean {
    for (let next = this.unread.next(); !next.done; next = this.unread.next()) {
      const { version, from, occasion } = next.value;
      const isReal = occasion !== "preview" || this.#realVersions.has(version);
      // A preview always proves that the version before it was there.
      if (from) this.#realVersions.add(from.version);
      if (!isReal) continue;
      this.#realVersions.add(version);
      this.#sightings.push(next.value);
      this.#addHops(next.value);
      return true;
    }
    return false;
  }

  #addHops({ version, from }: Sighting): void {
    const isNew = (one: string) => one !== this.present && !this.#hops.has(one);
    if (isNew(version)) {
      // hpatch did not edit this version, so the next thing that was seen is another writer's work.
      if (this.#comparisons++ === MAX_COMPARISONS) this.#horizon = this.#earliest;
      this.#hops.set(version, { from: version, to: this.#horizon ?? this.#earliest });
    }
    if (from && isNew(from.version)) {
      this.#hops.set(from.version, { from: from.version, to: version, lines: from.lines });
    }
    this.#earliest = from?.version ?? version;
  }
}
