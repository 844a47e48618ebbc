// Builds the static executable, and writes an archive, an npm tarball and their checksums to dist/.
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { bundle } from "./build/bundle.ts";
import { ALIASES, COMMANDS, WRAPPERS } from "./build/commands.ts";
import { buildProduct, DIST, LICENSES } from "./build/product.ts";
import { capture, EXECUTABLE, PROJECT, run } from "./run.ts";

const { name, version, license } = manifest;

const NPM_MANIFEST = {
  name,
  version,
  description: "Safe file edits for coding agents and CI",
  license,
  os: ["linux"],
  cpu: ["x64"],
  bin: Object.fromEntries(
    COMMANDS.map((command) => [command, `bin/${ALIASES.includes(command) ? "hpatch" : command}`]),
  ),
  type: "module",
  exports: { types: "./types/lib/mod.d.ts", default: "./library/mod.js" },
};

/** Fills `folder` with what both packages hold. */
function layOut(folder: string): void {
  cpSync(EXECUTABLE, join(folder, "bin/hpatch"));
  for (const [command, script] of Object.entries(WRAPPERS)) {
    Deno.writeTextFileSync(join(folder, "bin", command), script, { mode: 0o755 });
  }
  cpSync(LICENSES, join(folder, "licenses"), { recursive: true });
  for (const entry of ["LICENSE", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs"]) {
    cpSync(join(PROJECT, entry), join(folder, entry), { recursive: true });
  }
}

function writeArchive(scratch: string): Promise<string> {
  const folder = join(scratch, `hpatch-${version}`);
  layOut(folder);
  for (const alias of ALIASES) Deno.symlinkSync("hpatch", join(folder, "bin", alias));
  Deno.writeTextFileSync(join(folder, "SHA256SUMS"), checksums(folder, ["bin/hpatch"]));
  return compress(folder, `hpatch-${version}-linux-x64.tar.gz`);
}

async function writeNpmTarball(scratch: string): Promise<string> {
  const folder = join(scratch, "package");
  layOut(folder);
  Deno.writeTextFileSync(join(folder, "package.json"), JSON.stringify(NPM_MANIFEST, null, 2));
  await bundle(join(PROJECT, manifest.exports), join(folder, "library"));
  await writeTypes(join(folder, "types"), scratch);
  return compress(folder, `hpatch-${version}-npm.tgz`);
}

/** Takes the declarations from `deno pack`, whose JavaScript would lack the assets. */
async function writeTypes(folder: string, scratch: string): Promise<void> {
  const packed = join(scratch, "packed.tgz");
  const args = ["pack", "--allow-dirty", "--output", packed];
  // It warns of every private module, so it is heard only when it fails.
  const { code, stderr } = await capture(Deno.execPath(), args, "", { cwd: PROJECT });
  if (code !== 0) throw new Error(stderr);
  Deno.mkdirSync(folder);
  await run("tar", ["-xzf", packed, "-C", folder, "--strip-components=1", "--wildcards", "*.d.ts"]);
}

/** Writes `folder` to dist/`file`, with nothing of this machine's users in it, and returns `file`. */
async function compress(folder: string, file: string): Promise<string> {
  const neutral = ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX,go-w"];
  await run("tar", ["-czf", join(DIST, file), ...neutral, "-C", dirname(folder), basename(folder)]);
  return file;
}

/** In the format that `sha256sum --check` reads. */
function checksums(folder: string, files: string[]): string {
  return files.map((file) => {
    const digest = createHash("sha256").update(Deno.readFileSync(join(folder, file))).digest("hex");
    return `${digest}  ${file}\n`;
  }).join("");
}

const unlicensed = await buildProduct({ static: true });
if (unlicensed.length > 0) throw new Error(`found no licence of ${unlicensed.join(", ")}`);
const scratch = await Deno.makeTempDir({ prefix: "hpatch-package-" });
try {
  const files = await Promise.all([writeArchive(scratch), writeNpmTarball(scratch)]);
  Deno.writeTextFileSync(join(DIST, "SHA256SUMS"), checksums(DIST, files));
  console.log(`Wrote ${files.join(", ")} and SHA256SUMS in ${DIST}`);
} finally {
  await Deno.remove(scratch, { recursive: true });
}
