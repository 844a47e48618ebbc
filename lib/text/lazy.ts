/**
 * Calls `load` on first use only. Every dynamic import that a server can reach goes through this,
 * because Deno 1.41 keeps some memory for each `import()` that it evaluates.
 */
export function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => loaded ??= load();
}
