import { join } from "node:path";
import { BlockFile } from "../fs/block_file.ts";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { tryLock } from "../fs/lock.ts";
import { MIB } from "../text/limits.ts";
import { concat, decode, encode } from "../text/utf8.ts";
import { DIGEST_LENGTH, digestOf } from "./digest.ts";
import { claim, SEGMENT_NAMES } from "./place.ts";
import { FIRST_RECORD, recordSize, Segment } from "./segment.ts";

export const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;
const LOCK_WAIT_MS = 3000;

/** Values under keys, and file contents under their digests. What is damaged reads as undefined. */
export interface Reader {
  /** It changes when rows go unrecorded, which outdates all that were recorded before. */
  readonly epoch: number;
  get<T>(key: string): T | undefined;
  content(digest: string): Uint8Array | undefined;
}

/** Changes that are written together. It reads what has been put. */
export interface Draft extends Reader {
  put(key: string, value: unknown): void;
  keep(content: Uint8Array): void;
}

export interface StoreOptions {
  /** With false, it reads the contents that others have kept, and adds none. */
  keepsContent?: boolean;
  maxBytes?: number;
  now?: () => number;
}

export interface WriteOptions {
  /** The values tell which rows were printed. If they cannot be written, a new epoch starts. */
  hasRows?: boolean;
  fsync?: boolean;
}

/**
 * A bounded map on disk, shared by many processes. New values go to the newer of two segments. When
 * that has half of the size or age allowed, the older one is erased and takes its turn. So nothing
 * is ever swept, and no run's cost depends on how much is stored. Only writers take a lock.
 */
export class Store implements Reader {
  /** The newer one first. */
  #segments: Segment[] = [];
  #maxBytes: number;
  #now: () => number;
  /** The most content that one write can keep. */
  readonly room: number;

  /** Throws a system error if the directory cannot hold a store of ours. */
  constructor(readonly directory: string, options: StoreOptions = {}) {
    const { maxBytes = 256 * MIB, now = Date.now, keepsContent = true } = options;
    [this.#maxBytes, this.#now] = [maxBytes, now];
    this.room = keepsContent ? (maxBytes / 2 - FIRST_RECORD) * 0.98 : 0;
    claim(directory);
    const error = failureOf(() => {
      for (const name of SEGMENT_NAMES) {
        this.#segments.push(new Segment(new BlockFile(join(directory, name))));
      }
      this.reload();
    });
    if (!error) return;
    this.close();
    throw error;
  }

  close(): void {
    for (const { file } of this.#segments) file.close();
  }

  /** Catches up with what other processes have written. */
  reload(): void {
    for (const segment of this.#segments) {
      segment.reload();
      if (this.#ageOf(segment) > MAX_AGE_MS) segment.generation = 0;
    }
    this.#segments.sort((a, b) => b.generation - a.generation);
  }

  get epoch(): number {
    return Math.max(...this.#segments.map(({ epoch }) => epoch));
  }

  erase(): void {
    failureOf(() => this.reload());
    for (const segment of this.#segments) failureOf(() => segment.erase());
  }

  get<T>(key: string): T | undefined {
    return unseal(this.#read(key));
  }

  content(digest: string): Uint8Array | undefined {
    const bytes = this.#read(digest);
    return bytes && digestOf(bytes) === digest ? bytes : undefined;
  }

  /** Writes what `change` drafts, which can be asked twice. Returns false if that did not work. */
  async write(change: (draft: Draft) => void, options: WriteOptions = {}): Promise<boolean> {
    const held = await tryLock(this.directory, "exclusive", LOCK_WAIT_MS);
    const attempt = (prepare = () => {}) =>
      failureOf(() => {
        this.reload();
        prepare();
        this.#append(change, options);
      });
    try {
      let error = held && attempt();
      // On a full disk, the older segment is the first thing to give up for room.
      if (error?.isForLackOfRoom) error = attempt(() => this.#segments[1].erase());
      if (held && !error) return true;
    } finally {
      held?.release();
    }
    if (!options.hasRows) return false;
    const epoch = Math.max(this.#now(), this.epoch + 1);
    for (const segment of this.#segments) failureOf(() => segment.setEpoch(epoch));
    return false;
  }

  #append(change: (draft: Draft) => void, { fsync }: WriteOptions): void {
    for (const segment of this.#segments) if (segment.generation === 0) segment.erase();
    let [newer] = this.#segments;
    const isSpent = newer.generation === 0 || this.#ageOf(newer) > MAX_AGE_MS / 2;
    let values = isSpent ? undefined : this.#draft(change);
    if (!values || newer.size + sizeOf(values) > this.#maxBytes / 2) {
      const { epoch } = this;
      this.#segments.reverse()[0].begin(newer.generation + 1, this.#now(), epoch);
      [newer] = this.#segments;
      values = this.#draft(change);
    }
    const { size, file } = newer;
    const error = failureOf(() => {
      if (values.size > 0) newer.append(values);
      if (!fsync) return;
      file.sync();
      disk.sync(this.directory);
    });
    if (!error) return;
    failureOf(() => file.truncate(size));
    failureOf(() => this.reload());
    throw error;
  }

  #draft(change: (draft: Draft) => void): Map<string, Uint8Array> {
    const drafted = new Map<string, unknown>();
    const values = new Map<string, Uint8Array>();
    let room = this.room;
    change({
      epoch: this.epoch,
      get: <T>(key: string) => drafted.has(key) ? drafted.get(key) as T : this.get<T>(key),
      content: (digest) => values.get(digest) ?? this.content(digest),
      put: (key, value) => void drafted.set(key, value),
      keep: (bytes) => {
        const digest = digestOf(bytes);
        // A copy in the older segment will not do, as it is erased sooner than what refers to it.
        const isKept = values.has(digest) || typeof this.#segments[0].find(digest) === "object";
        if (isKept || recordSize(digest, bytes) > room) return;
        room -= recordSize(digest, bytes);
        values.set(digest, bytes);
      },
    });
    for (const [key, value] of drafted) values.set(key, seal(value));
    return values;
  }

  #read(key: string): Uint8Array | undefined {
    let value: Uint8Array | undefined;
    failureOf(() => {
      for (const segment of this.#segments) {
        const found = segment.find(key);
        if (typeof found === "object") value = segment.file.read(found.offset, found.length);
        if (found !== "absent") return;
      }
    });
    return value;
  }

  /** A clock that was set back must not make a segment immortal. */
  #ageOf({ begunAt }: Segment): number {
    return Math.abs(this.#now() - begunAt);
  }
}

function sizeOf(values: ReadonlyMap<string, Uint8Array>): number {
  let size = 0;
  for (const [key, value] of values) size += recordSize(key, value);
  return size;
}

/** JSON, after its digest. */
function seal(value: unknown): Uint8Array {
  const json = encode(JSON.stringify(value));
  return concat([encode(digestOf(json)), json]);
}

function unseal<T>(sealed?: Uint8Array): T | undefined {
  if (!sealed) return undefined;
  const json = sealed.subarray(DIGEST_LENGTH);
  const isWhole = decode(sealed.subarray(0, DIGEST_LENGTH)) === digestOf(json);
  return isWhole ? JSON.parse(decode(json)!) : undefined;
}
