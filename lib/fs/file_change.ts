/** A file or symlink on one side of a change. */
export interface FileVersion {
  /** Relative to the root if it lies within, else absolute. No parent in it is a symlink. */
  path: string;
  /** Permission bits. */
  mode: number;
  /** The raw target, if this is a symlink. */
  target?: string;
  /** Absent for a symlink, a plain move, and a file that was too large or not readable. */
  bytes?: Uint8Array;
}

/** One change to a file, with enough content to show or to diff it. */
export interface FileChange {
  /** Absent if the file was added. */
  before?: FileVersion;
  /** Absent if the file was deleted. */
  after?: FileVersion;
  /** The entry that a move replaced at its destination. */
  replaced?: FileVersion;
  /** The patch instruction that made the change, from 1. */
  instruction?: number;
}
