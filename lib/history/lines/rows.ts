// Proves or refuses a row, by the versions that it was printed for.
import type { Baseline, Fate, Reading, Recollection, RowQuery } from "../../change/file_history.ts";
import { formatRow, type Row } from "../../text/document.ts";
import { groupBy } from "../../text/lists.ts";
import { type Course, MAX_COMPARISONS, type Past } from "./past.ts";
import { hasRow } from "./runs.ts";
import type { Sighting } from "./timeline.ts";

/** How far back another reading is sought for a line whose text the file has only once. */
const SHALLOW_SIGHTINGS = 32;

/** Rows that were found to have two readings. */
export interface Dispute {
  file: Baseline;
  rows: readonly Row[];
}

/** The version that rows are taken from, or else the lines of each reading that they have. */
interface Meaning {
  version?: string;
  readings?: number[][];
}

type Filter = (sighting: Sighting) => boolean;

export function recall(past: Past, query: RowQuery): Recollection {
  const known = new RowSearch(past, query, () => true);
  const recollection = known.recollect();
  if (!known.hasMetEarlierName) return recollection;
  // A row that was printed both for this name and for the file's old one has to agree with itself.
  const { fates } = new RowSearch(past, query, ({ isCarried }) => !isCarried).recollect();
  const agreed = recollection.fates.map((fate, i): Fate | undefined => {
    const isSame = !fates[i] || (fates[i].kind === fate!.kind && fates[i].line === fate!.line);
    return isSame ? fate : { kind: "doubtful", line: fate!.line };
  });
  return { ...recollection, fates: agreed };
}

class RowSearch {
  hasMetEarlierName = false;

  constructor(
    private readonly past: Past,
    private readonly query: RowQuery,
    private readonly counts: Filter,
  ) {}

  recollect(): Recollection {
    const { past, query: { rows } } = this;
    const together = this.#meaningOf(rows);
    const meanings = rows.map((row) =>
      together.version || rows.length === 1 ? together : this.#meaningOf([row])
    );
    const courses = rows.map((row, i) => {
      const { version } = meanings[i];
      return version ? this.#courseOf(row, version) : undefined;
    });
    const fates = courses.map((course) => course?.get(past.present));
    const end = meanings.findIndex(({ readings }) => readings);
    if (end >= 0) {
      const disputed = meanings[end] === together ? rows : [rows[end]];
      const readings = meanings[end].readings!.map((lines) => this.#readingOf(lines, disputed));
      return { fates, dispute: { rows: disputed, readings } };
    }
    const [top, bottom] = courses;
    const isWholeRange = rows.length === 2 && fates.every((fate) => fate?.kind === "untouched");
    return {
      fates,
      ...isWholeRange && { intrusion: past.intrusion(top!, bottom!, "another-writer") },
    };
  }

  #meaningOf(rows: readonly Row[]): Meaning {
    const version = this.#latestVersionWith(rows);
    const lines = version && this.#standingLines(rows, version);
    if (!lines) return { version };

    const rivals = this.#rivalsOf(rows, version, lines);
    if (rivals.length > 1) {
      const meant = this.#settledByOtherRows(rows, rivals.map(({ versions }) => versions));
      return meant ? { version: meant } : { version, readings: rivals.map((one) => one.lines) };
    }
    // The row could also have been worked out for the equal line that has taken its number.
    const [row] = rows;
    const hasMoved = rows.length === 1 && lines[0] !== row.line - 1;
    const isAtOwnLine = hasMoved && this.#isAt(row, row.line - 1);
    return { version, readings: isAtOwnLine ? [lines, [row.line - 1]] : undefined };
  }

  /** The first version, going back, for which all of the rows turn out to have been printed. */
  #latestVersionWith(rows: readonly Row[]): string | undefined {
    const wanted = new Map<string, readonly Row[]>();
    for (const sighting of this.past.sightings()) {
      if (!this.counts(sighting)) continue;
      const { version, isCarried } = sighting;
      const missing = (wanted.get(version) ?? rows).filter((row) => !this.#shows(sighting, row));
      this.hasMetEarlierName ||= isCarried === true;
      if (missing.length === 0) return version;
      wanted.set(version, missing);
    }
  }

  /** The lines, all still standing, that the rows were printed for within the hour. */
  #rivalsOf(
    rows: readonly Row[],
    latest: string,
    lines: readonly number[],
  ): { lines: number[]; versions: string[] }[] {
    const [first, ...rest] = rows.map((row, i) => this.#recentVersions(row, lines[i]));
    const others = [...first].filter((one) => one !== latest && rest.every((set) => set.has(one)));
    // Each can cost a comparison, so of very many only the latest and the earliest are tried.
    others.splice(MAX_COMPARISONS, Math.max(0, others.length - 2 * MAX_COMPARISONS));
    if (others.length === 0) return [];
    const standing = [latest, ...others].flatMap((version) => {
      const lines = this.#standingLines(rows, version);
      return lines ? [{ lines, version }] : [];
    });
    return Array.from(groupBy(standing, ({ lines }) => lines.join()).values(), (same) => ({
      lines: same[0].lines,
      versions: same.map(({ version }) => version),
    }));
  }

  /** The version, if there is just one reading for which all the script's other rows were printed. */
  #settledByOtherRows(rows: readonly Row[], readings: readonly string[][]): string | undefined {
    const own = rows.map(formatRow);
    const others = (this.query.others ?? []).filter((row) => !own.includes(formatRow(row)));
    const printedFor = others.map((row) => this.#recentVersions(row));
    const fitting = readings.flatMap((versions) =>
      versions.find((version) => printedFor.every((set) => set.has(version))) ?? []
    );
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /**
   * The versions that a row was printed for within the hour, the latest first. A read of its line
   * after it was refused for having two readings cancels all that came before.
   */
  #recentVersions(row: Row, line?: number): Set<string> {
    const versions = new Set<string>();
    let [count, hasBeenRead] = [0, false];
    for (const sighting of this.past.sightings()) {
      if (!this.past.isWithinTheHour(sighting)) break;
      if (hasBeenRead && sighting.disputed?.includes(formatRow(row))) break;
      if (count++ === SHALLOW_SIGHTINGS && line !== undefined && !this.#canHaveTwin(line)) break;
      if (!this.counts(sighting) || !this.#shows(sighting, row)) continue;
      versions.add(sighting.version);
      hasBeenRead ||= sighting.occasion === "read";
    }
    return versions;
  }

  #readingOf(lines: number[], disputed: readonly Row[]): Reading {
    const { document } = this.past.file;
    const rows = lines.map((line) => ({ line: line + 1, hash: document.hash(line) }));
    const isDisputed = rows.every((row, i) => formatRow(row) === formatRow(disputed[i]));
    const hasOneReading = !isDisputed && this.#rivalsOf(rows, this.past.present, lines).length < 2;
    return { lines, hasOneReading };
  }

  /** Undefined unless all of them are untouched. */
  #standingLines(rows: readonly Row[], version: string): number[] | undefined {
    const fates = rows.map((row) => this.#courseOf(row, version).get(this.past.present)!);
    return fates.every(({ kind }) => kind === "untouched")
      ? fates.map((one) => one.line)
      : undefined;
  }

  #courseOf(row: Row, version: string): Course {
    const course = this.past.courseOf(version, row.line - 1);
    const fate = course.get(this.past.present)!;
    // Whatever the store says, a line with another hash is never the one that was meant.
    if (fate.kind === "untouched" && !this.#isAt(row, fate.line)) fate.kind = "doubtful";
    return course;
  }

  #shows({ rows, aliases }: Sighting, row: Row): boolean {
    return hasRow(row, this.query.isAliased ? aliases : rows);
  }

  #isAt({ hash }: Row, line: number): boolean {
    const { document } = this.past.file;
    return line < document.lineCount && document.hash(line) === hash;
  }

  #canHaveTwin(line: number): boolean {
    const { document } = this.past.file;
    const text = document.line(line);
    return document.text.indexOf(text) !== document.text.lastIndexOf(text);
  }
}
