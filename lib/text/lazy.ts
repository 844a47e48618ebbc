/**
 * Calls `load` on first use only. Every dynamic import that a server can reach goes through this,
 * because Deno 1.41 keeps some memory for each `import()` that it evaluates.
 */
export function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => loaded ??= load();
}

/** For a pattern with a class such as `\p{L}`, which costs half a millisecond even if it is not used. */
export function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => pattern ??= new RegExp(source, flags);
}
