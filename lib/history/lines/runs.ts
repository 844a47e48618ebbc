// Sets of lines as the store keeps them. Lines count from 0, and runs are in order.
import type { Row } from "../../text/document.ts";
import { ascending, partitionPoint, range } from "../../text/lists.ts";

const HASH_LENGTH = 4;

export type LineRun = [first: number, length: number];

/** With the hashes of its rows, one after the other. */
export type RowRun = [first: number, length: number, hashes: string];

export function lineRunsOf(lines: Iterable<number>): LineRun[] {
  const runs: LineRun[] = [];
  for (const line of ascending(lines)) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === line) last[1]++;
    else runs.push([line, 1]);
  }
  return runs;
}

/** Undefined for no lines. */
export function rowRunsOf(
  lines: Iterable<number>,
  hashOf: (line: number) => string,
): RowRun[] | undefined {
  const runs = lineRunsOf(lines)
    .map((
      [first, length],
    ): RowRun => [first, length, range(first, first + length).map(hashOf).join("")]);
  return runs.length > 0 ? runs : undefined;
}

export function runWith<T extends LineRun | RowRun>(line: number, runs: T[] = []): T | undefined {
  const run = runs[partitionPoint(runs.length, (i) => runs[i][0] <= line) - 1];
  return run && line < run[0] + run[1] ? run : undefined;
}

export function hasRow({ line, hash }: Row, runs?: RowRun[]): boolean {
  const run = runWith(line - 1, runs);
  return run !== undefined && run[2].startsWith(hash, HASH_LENGTH * (line - 1 - run[0]));
}
