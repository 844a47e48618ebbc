export const EXIT = { done: 0, refused: 1, usage: 2, inspect: 3 } as const;

/** The command line makes no sense. */
export class UsageError extends Error {}
