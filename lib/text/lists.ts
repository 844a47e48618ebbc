/** The first index in `[0, length)` that fails `holds`, which must hold for a prefix only. */
export function partitionPoint(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Adds `value` to the list kept under `key`. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** `Map.groupBy`, which the oldest supported runtime lacks. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** The value kept under `key`, computed on first use. */
export function cached<K, V>(
  cache: Map<K, V> | WeakMap<K & object, V>,
  key: K,
  compute: () => V,
): V {
  const values = cache as Map<K, V>;
  if (!values.has(key)) values.set(key, compute());
  return values.get(key) as V;
}

/**
 * Every start in `[from, to)` at which `pattern` fits, overlaps included. Knuth-Morris-Pratt
 * keeps this linear even in a file of identical lines.
 */
export function* occurrences<T>(
  pattern: readonly T[],
  itemAt: (index: number) => T,
  from: number,
  to: number,
): Generator<number> {
  const fallback = new Int32Array(pattern.length);
  for (let i = 1, matched = 0; i < pattern.length; i++) {
    while (matched > 0 && pattern[i] !== pattern[matched]) matched = fallback[matched - 1];
    if (pattern[i] === pattern[matched]) matched++;
    fallback[i] = matched;
  }
  for (let i = from, matched = 0; i < to; i++) {
    const item = itemAt(i);
    while (matched > 0 && item !== pattern[matched]) matched = fallback[matched - 1];
    if (item === pattern[matched]) matched++;
    if (matched > 0 && matched === pattern.length) {
      yield i + 1 - matched;
      matched = fallback[matched - 1];
    }
  }
}

/** At most the first `count` values. */
export function take<T>(values: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const value of values) {
    if (taken.push(value) >= count) break;
  }
  return taken;
}

/** The whole numbers from `start` up to `end`, without it. */
export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, i) => start + i);
}

export function sum<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** Of spans that are in order and do not overlap, the first that ends after `at`. */
export function nextSpan<S extends { end: number }>(spans: readonly S[], at: number): S {
  return spans[partitionPoint(spans.length, (i) => spans[i].end <= at)];
}

/** Whether `at` lies between the ends of one of such spans. */
export function isInside(spans: readonly { start: number; end: number }[], at: number): boolean {
  return nextSpan(spans, at)?.start < at;
}

/** Each number once, from the lowest. */
export function ascending(numbers: Iterable<number>): number[] {
  return [...new Set(numbers)].sort((a, b) => a - b);
}
