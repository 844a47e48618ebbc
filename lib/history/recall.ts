import type { Baseline, Fate, Recollection, TaggedVersion } from "../change/file_history.ts";
import { Document, formatRow, type Row } from "../text/document.ts";
import type { Encoding } from "../text/encoding.ts";
import { tagOf } from "../text/tag.ts";
import { follow, followNear, type LineMap } from "../text/line_map.ts";
import { cached, partitionPoint } from "../text/lists.ts";
import { Alignment } from "./alignment.ts";
import { digestOf } from "./digest.ts";
import type { Reader } from "./store.ts";
import { NO_FILE, type Sighting, sightingsOf } from "./timeline.ts";

type Origin = "printed" | "aliased";
type Filter = (sighting: Sighting) => boolean;

/** One change on the way from a version to the present. Only hpatch's own have `lines`. */
interface Hop {
  from: string;
  to: string;
  lines?: LineMap;
}

/** Follows rows from the versions that they were printed for to one file as it is now. */
export class Recall {
  #present: string;
  /** The sightings that count and have been read so far, the latest first. */
  #sightings: Sighting[] = [];
  #unread: Generator<Sighting>;
  #realVersions: Set<string>;
  #documents = new Map<string, Document | undefined>();
  #alignments = new Map<string, Alignment | undefined>();
  #paths = new Map<string, Hop[]>();
  #rowSets = new Map<string, Set<string>>();

  constructor(
    private readonly store: Reader,
    private readonly file: Baseline,
    private readonly encoding: Encoding,
  ) {
    this.#present = digestOf(file.bytes);
    this.#documents.set(this.#present, file.document);
    this.#realVersions = new Set([this.#present]);
    this.#unread = sightingsOf(store, file.location);
  }

  of(rows: readonly Row[], origin: Origin): Recollection {
    const known = this.#recollect(rows, origin, () => true);
    if (!this.#sightings.some(({ isCarried }) => isCarried)) return known;
    // A row that was printed both for this name and for the file's old one has to agree with itself.
    const { fates } = this.#recollect(rows, origin, ({ isCarried }) => !isCarried);
    const agreed = known.fates.map((fate, i): Fate | undefined => {
      const isSame = !fates[i] || (fates[i].kind === fate!.kind && fates[i].line === fate!.line);
      return isSame ? fate : { kind: "doubtful", line: fate!.line };
    });
    return { ...known, fates: agreed };
  }

  hasShownAll(): boolean {
    const { lineCount } = this.file.document;
    const own = this.#all().filter(({ version }) => version === this.#present);
    const isShown = (line: number) => own.some((one) => one.isMade || this.#lists(one, line));
    return own.length > 0 && Array.from({ length: lineCount }, (_, line) => line).every(isShown);
  }

  unseenAdditions(): number[] {
    const recent = this.#all().filter(({ time = 0 }) => Date.now() - time < 3_600_000);
    const older = recent.find(({ version }) => version !== this.#present);
    const own = recent.filter(({ version }) => version === this.#present);
    const before = older && this.#document(older.version);
    if (!before || own.some(({ isMade }) => isMade)) return [];
    const known = new Set(before.lines());
    return this.file.document.lines().flatMap((text, line) =>
      known.has(text) || own.some((one) => this.#lists(one, line)) ? [] : [line]
    );
  }

  tagged(tag: string): TaggedVersion | undefined {
    const versions = this.#all().flatMap((
      { version, from },
    ) => [version, from?.version ?? version]);
    const version = tagOf(this.file.bytes) === tag ? this.#present : versions.find((one) => {
      const bytes = this.store.content(one);
      return bytes && tagOf(bytes) === tag;
    });
    const document = version && this.#document(version);
    if (!document) return undefined;
    const trailOf = (line: number) =>
      this.#trail({ line: line + 1, hash: document.hash(line) }, version);
    const own = this.#sightings.filter((one) => one.version === version);
    return {
      lineCount: document.lineCount,
      isUnshown: (line) => own.length > 0 && !own.some((one) => this.#lists(one, line)),
      follow: (lines) => {
        const fates = lines.map((line) => trailOf(line).get(this.#present)!);
        for (let line = lines[0] + 1; line <= lines[1]; line++) {
          const fate = trailOf(line).get(this.#present)!;
          const expected = fates[0].line + line - lines[0];
          if (fate.kind !== "untouched" || fate.line !== expected) {
            return { fates, intrusion: Math.min(expected, fates[1].line) };
          }
        }
        return { fates };
      },
    };
  }

  #all(): Sighting[] {
    this.#sightingAt(Infinity);
    return this.#sightings;
  }

  #lists(sighting: Sighting, line: number): boolean {
    const hash = this.#document(sighting.version)!.hash(line);
    return this.#shows(sighting, { line: line + 1, hash }, "printed");
  }

  #recollect(rows: readonly Row[], origin: Origin, counts: Filter): Recollection {
    const common = this.#latestVersionWith(rows, origin, counts);
    const versions = rows.map((row) =>
      common ?? (rows.length > 1 ? this.#latestVersionWith([row], origin, counts) : undefined)
    );
    const trails = rows.map((row, i) => versions[i] ? this.#trail(row, versions[i]) : undefined);
    const fates = trails.map((trail) => trail?.get(this.#present));
    const isWholeRange = fates.length === 2 && fates.every((fate) => fate?.kind === "untouched");
    return { fates, intrusion: isWholeRange ? this.#intrusion(trails[0]!, trails[1]!) : undefined };
  }

  /** The first version, going back, for which all of the rows turn out to have been printed. */
  #latestVersionWith(rows: readonly Row[], origin: Origin, counts: Filter): string | undefined {
    const wanted = new Map<string, readonly Row[]>();
    for (let i = 0, sighting; (sighting = this.#sightingAt(i)); i++) {
      if (!counts(sighting)) continue;
      const { version } = sighting;
      const missing = (wanted.get(version) ?? rows).filter((row) =>
        !this.#shows(sighting!, row, origin)
      );
      if (missing.length === 0) return version;
      wanted.set(version, missing);
    }
  }

  #shows(sighting: Sighting, row: Row, origin: Origin): boolean {
    const [line, text, runs = []] = [row.line - 1, sighting[origin], sighting.listed];
    const isNamed = text !== undefined &&
      cached(this.#rowSets, text, () => new Set(text.split(" "))).has(formatRow(row));
    const isListed = origin === "printed" &&
      runs[partitionPoint(runs.length, (i) => runs[i][1] <= line)]?.[0] <= line;
    if (!isNamed && !isListed) return false;
    const document = this.#document(sighting.version);
    return document ? line < document.lineCount && document.hash(line) === row.hash : isNamed;
  }

  /** The fate of a row's line in each version from its own to the present. */
  #trail(row: Row, version: string): Map<string, Fate> {
    let fate: Fate = { kind: "untouched", line: row.line - 1 };
    const trail = new Map([[version, fate]]);
    for (const hop of this.#pathFrom(version)) trail.set(hop.to, fate = this.#after(hop, fate));
    // Whatever the store says, a line with another hash is never the one that was meant.
    const present = this.#document(this.#present)!;
    const isBorneOut = fate.line < present.lineCount && present.hash(fate.line) === row.hash;
    if (fate.kind === "untouched" && !isBorneOut) fate.kind = "doubtful";
    return trail;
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

  /** Where, in the present, another writer has changed something between two lines. */
  #intrusion(top: Map<string, Fate>, bottom: Map<string, Fate>): number | undefined {
    const since = [...top.keys()].find((version) => bottom.has(version))!;
    let intrusion: Fate | undefined;
    for (const hop of this.#pathFrom(since)) {
      if (intrusion) intrusion = this.#after(hop, intrusion);
      else if (!hop.lines) {
        const { before, after } = this.#alignment(hop)!;
        const between = (lines: readonly string[], version: string) =>
          lines.slice(top.get(version)!.line, bottom.get(version)!.line + 1);
        const [old, fresh] = [between(before, hop.from), between(after, hop.to)];
        const same = fresh.findIndex((line, i) => line !== old[i]);
        if (same < 0 && old.length === fresh.length) continue;
        const offset = same < 0 ? Math.max(0, fresh.length - 1) : same;
        intrusion = { kind: "changed", line: top.get(hop.to)!.line + offset };
      }
    }
    return intrusion && Math.min(intrusion.line, bottom.get(this.#present)!.line);
  }

  /**
   * Content that has come back is the version that it was, so each hop starts where its version was
   * last seen. That is later at each turn, so the path ends.
   */
  #pathFrom(start: string): Hop[] {
    return cached(this.#paths, start, () => {
      const hops: Hop[] = [];
      for (let from = start; from !== this.#present; from = hops.at(-1)!.to) {
        const index = this.#sightings.findIndex((one) =>
          one.version === from || one.from?.version === from
        );
        const [last, later] = [this.#sightings[index], this.#sightings[index - 1]];
        // Either hpatch edited that version, or the next thing seen is another writer's work.
        if (last.version !== from) hops.push({ from, to: last.version, lines: last.from!.lines });
        else hops.push({ from, to: later?.from?.version ?? later?.version ?? this.#present });
      }
      return hops;
    });
  }

  #sightingAt(index: number): Sighting | undefined {
    while (index >= this.#sightings.length) {
      const { value: sighting, done } = this.#unread.next();
      if (done) return undefined;
      // A preview always proves that the version before it was there.
      const isReal = !sighting.isPreview || this.#realVersions.has(sighting.version);
      if (sighting.from) this.#realVersions.add(sighting.from.version);
      if (isReal) this.#realVersions.add(sighting.version);
      if (isReal) this.#sightings.push(sighting);
    }
    return this.#sightings[index];
  }

  #alignment({ from, to }: Hop): Alignment | undefined {
    return cached(this.#alignments, `${from} ${to}`, () => {
      const [before, after] = [this.#document(from), this.#document(to)];
      return before && after && new Alignment(before.lines(), after.lines());
    });
  }

  /** Undefined if the store no longer has it. */
  #document(version: string): Document | undefined {
    return cached(this.#documents, version, () => {
      const bytes = version === NO_FILE ? new Uint8Array() : this.store.content(version);
      const text = bytes && this.encoding.decode(bytes);
      return text === undefined ? undefined : Document.from(text);
    });
  }
}
