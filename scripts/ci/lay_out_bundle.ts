// Writes FOLDER/hpatch, which runs the bundle on this Deno with the flags of an executable. That is
// as near as one gets to an executable on Deno 2 where its runtime cannot be downloaded.
import { join, resolve } from "node:path";
import { bundleIn } from "./bundled.ts";

const folder = resolve(Deno.args[0]);
const args = await bundleIn(folder);
// Some tests run it as another user, who may not reach the original.
Deno.copyFileSync(Deno.execPath(), join(folder, "deno"));
const words = [join(folder, "deno"), ...args].map((word) => `'${word}'`).join(" ");
const launcher =
  `#!/bin/sh\nDENO_NO_UPDATE_CHECK=1 DENO_DIR='${folder}/cache' exec ${words} "$@"\n`;
Deno.writeTextFileSync(join(folder, "hpatch"), launcher, { mode: 0o755 });
