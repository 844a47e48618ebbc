// What a client tells about a call, and what follows from that. claude.ts and codex.ts each turn a
// `Caller` into `Terms`, which ../scope.ts joins with the server's own flags.
import type { Veto } from "../../fs/permissions.ts";

export interface Caller {
  /** The client's name for itself. */
  name: string;
  /** The directories that it lists as its roots, if it lists any. */
  roots?: string[];
  /** The call's `_meta`. */
  meta: Record<string, unknown>;
}

export interface Terms {
  /** The directories that the client itself may reach. */
  reach: string[];
  /** Other checkouts that the call can have come from, for all that the client tells. */
  otherCheckouts?: string[];
  /** The client's own limits. */
  veto?: Veto;
  /** The files that those were read from. */
  settingsFiles?: string[];
}
