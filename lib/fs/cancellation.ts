const SLICE_MS = 25;

/**
 * Watches an abort signal from synchronous work. A process signal is only delivered on a turn of
 * the event loop, which costs more than a small edit, so one is taken at most once a time slice.
 */
export class Cancellation {
  /** `lastTurn` is the time since which a signal can have been waiting. */
  constructor(private readonly signal?: AbortSignal, private lastTurn = Date.now()) {}

  async requested(): Promise<boolean> {
    if (!this.signal) return false;
    if (Date.now() - this.lastTurn >= SLICE_MS) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      this.lastTurn = Date.now();
    }
    return this.signal.aborted;
  }
}
