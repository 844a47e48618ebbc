/** Places for one edit group. */
export const MAX_CANDIDATES = 64;

/** Ways to place all the groups of one update. */
export const MAX_MAPPINGS = 256;
