// These run on the executable that HPATCH_EXECUTABLE names, and most only if it is static.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { inTree } from "../lib/testing/tree.ts";
import { tryEdits } from "./build/trial.ts";
import { capture } from "./run.ts";

const named = Deno.env.get("HPATCH_EXECUTABLE");
const executable = resolve(named ?? "");
const isStatic = !!named && Deno.build.os === "linux" &&
  (await capture("ldd", [executable])).code !== 0;
const ifStatic = { ignore: !isStatic };

/** Runs a shell script in a scratch folder, with the executable as `$0`. */
function shell(script: string): ReturnType<typeof capture> {
  return inTree({}, (cwd) => capture("sh", ["-c", script, executable], "", { cwd }));
}

async function assertStarts(script: string): Promise<void> {
  const { code, stdout, stderr } = await shell(script);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^hpatch \d/);
}

Deno.test("a program that edits nothing fails the build's trial", async () => {
  await assert.rejects(tryEdits(() => ["true"]), /failed to format a Go edit/);
});

Deno.test(
  "a library beside the executable's folder is not loaded",
  { ignore: !named },
  () =>
    assertStarts('mkdir bin lib && echo no > lib/libdl.so.2 && cp "$0" bin/h && bin/h --version'),
);

Deno.test(
  "it edits in a read-only root with only /proc, as a nameless user",
  ifStatic,
  () =>
    tryEdits((folder) =>
      [
        ["bwrap", "--unshare-user", "--uid", "54321", "--gid", "54321", "--clearenv"],
        ["--proc", "/proc", "--ro-bind", executable, "/hpatch"],
        ["--bind", join(folder, "tree"), "/work", "--chdir", "/work", "--remount-ro", "/"],
        ["/hpatch"],
      ].flat()
    ),
);

Deno.test("the surroundings do not keep it from starting", ifStatic, async () => {
  await assertStarts('env -i "$0" --version');
  await assertStarts('"$0" --version <&-');
  await assertStarts('LD_PRELOAD=absent.so LD_DEBUG=all "$0" --version');
  for (const directory of ["", "relative", "$(printf '/\\377')"]) {
    await assertStarts(`TMPDIR=${directory} "$0" --version && test -z "$(ls -A)"`);
  }
});

Deno.test("what would make Deno panic gets a message", ifStatic, async () => {
  const refusals = [
    ['mkdir gone && cd gone && rmdir ../gone && "$0" guide', 1, "directory no longer exists"],
    ['ulimit -f 8 && "$0" guide', 1, "limit on file size"],
    ['bwrap --unshare-user --ro-bind "$0" /hpatch /hpatch guide', 1, "is /proc mounted"],
    // A stray byte, a cut sequence, an overlong one, a surrogate, and one beyond Unicode.
    ...["\\377", "\\303", "\\300\\257", "\\355\\240\\200", "\\364\\220\\200\\200"]
      .map((bytes) => [`"$0" read "$(printf '${bytes}')"`, 2, "not UTF-8"] as const),
  ] as const;
  for (const [script, status, cause] of refusals) {
    const { code, stderr } = await shell(script);
    assert.equal(code, status, script);
    assert.match(stderr, new RegExp(`^hpatch: .*${cause}.*\n$`));
  }
  await assertStarts('"$0" --version "é € 😀 \u{10ffff}"');
});

Deno.test("the front leaves no file open", ifStatic, async () => {
  // The server's answer shows that it is past the front, and its input is still open.
  const { stdout } = await shell(`
    mkfifo in out
    HPATCH_STATE_DIR="$PWD/state" "$0" mcp < in > out &
    exec 3> in 4< out
    echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' >&3
    read -r answer <&4
    ls -l /proc/$!/fd
    exec 3>&-
    wait`);
  assert.match(stdout, / 0 -> .*\/in\n/);
  assert.doesNotMatch(stdout, /memfd/);
});
