// Rebuilds wasm/gofmt.wasm. Needs Go 1.26 and Binaryen's wasm-opt on the PATH.
import { join } from "node:path";
import { bake } from "./build/bake.ts";
import { PROJECT, run } from "./run.ts";

const scratch = await Deno.makeTempDir({ prefix: "hpatch-gofmt-" });
try {
  const module = join(scratch, "gofmt.wasm");
  const flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"];
  await run("go", ["build", ...flags, "-o", module], {
    cwd: join(PROJECT, "wasm/gofmt"),
    env: { GOOS: "wasip1", GOARCH: "wasm" },
  });
  const features = ["bulk-memory", "sign-ext", "nontrapping-float-to-int"];
  await run("wasm-opt", [
    "-O2",
    ...features.map((name) => `--enable-${name}`),
    module,
    "-o",
    module,
  ]);
  Deno.writeFileSync(join(PROJECT, "wasm/gofmt.wasm"), bake(Deno.readFileSync(module)));
} finally {
  await Deno.remove(scratch, { recursive: true });
}
