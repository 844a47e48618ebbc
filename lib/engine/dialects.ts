// Each dialect is loaded on first use, so that a run pays for no other.
import { lazily } from "../text/lazy.ts";

export const loadScripts = lazily(() => import("../script/dialect.ts").then((m) => m.scripts));
export const loadPatches = lazily(() => import("../patch/dialect.ts").then((m) => m.patches));
