// Most runs are scripts, so only the other dialect waits for its first use.
import { lazily } from "../text/lazy.ts";

export { scripts } from "../script/dialect.ts";
export const loadPatches = lazily(() => import("../patch/dialect.ts").then((m) => m.patches));
