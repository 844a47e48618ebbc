// Rebuilds wasm/gofmt.wasm. Needs Go 1.26 and Binaryen's wasm-opt on the PATH.
import { join } from "node:path";
import { PROJECT, run } from "./run.ts";

const output = join(PROJECT, "wasm/gofmt.wasm");
await run(
  "go",
  ["build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output],
  { cwd: join(PROJECT, "wasm/gofmt"), env: { GOOS: "wasip1", GOARCH: "wasm" } },
);
const features = ["bulk-memory", "sign-ext", "nontrapping-float-to-int"];
await run("wasm-opt", ["-O2", ...features.map((name) => `--enable-${name}`), output, "-o", output]);
await Deno.chmod(output, 0o644);
