import assert from "node:assert/strict";
import { join } from "node:path";
import { capture } from "../../scripts/run.ts";
import { hpatch, PROGRAM, PROGRAM_ARGS } from "../testing/command.ts";
import { add, patchOf } from "../testing/inputs.ts";
import { inTree, isolatedIn, readTree } from "../testing/tree.ts";
import { MAX_INPUT_BYTES } from "../text/limits.ts";
import { whyUnsupported } from "./process.ts";

Deno.test("Windows is sent to WSL, in one line", () => {
  assert.match(whyUnsupported("windows"), /^hpatch: .* WSL$/);
  assert.deepEqual(["linux", "darwin"].map(whyUnsupported), [undefined, undefined]);
});

const NAMES = Array.from({ length: 3000 }, (_, i) => `out/${i}`);

function start(cwd, args) {
  const options = {
    cwd,
    env: isolatedIn(cwd),
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  } as const;
  return new Deno.Command(PROGRAM, { args: [...PROGRAM_ARGS, ...args], ...options }).spawn();
}

/** Signals a run once it has begun to write, and gives its output and the files that it made. */
function interrupt(input, signal) {
  return inTree({ input }, async (root) => {
    const watcher = Deno.watchFs(root);
    const child = start(root, ["input"]);
    for await (const { paths } of watcher) if (paths.includes(join(root, "out"))) break;
    child.kill(signal);
    const { code, stdout, stderr } = await child.output();
    const text = new TextDecoder().decode(code === 0 ? stdout : stderr);
    return { code, text, made: Object.keys(readTree(root)).slice(1) };
  });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  Deno.test(`${signal} waits for a script's commit`, async () => {
    const { code, made } = await interrupt(NAMES.map((name) => `new ${name}\n`).join(""), signal);
    assert.deepEqual([code, made], [0, NAMES.toSorted()]);
  });

  Deno.test(`after ${signal}, a patch lists just the files that it made`, async () => {
    const { code, text, made } = await interrupt(patchOf(...NAMES.map((n) => add(n, "x"))), signal);
    assert.deepEqual(text.match(/(?<=^A ).*/gm)!.sort(), made);
    assert.equal(code, made.length < NAMES.length ? 3 : 0);
  });
}

Deno.test("a closed pipe neither undoes nor misreports a commit", () =>
  inTree({}, async (root) => {
    const child = start(root, [patchOf(add("a", "x"))]);
    await child.stdout.cancel();
    const complaints = await new Response(child.stderr).text();
    assert.deepEqual([(await child.status).code, complaints, readTree(root)], [0, "", {
      a: "x\n",
    }]);
  }));

Deno.test("input past the limit is refused", () =>
  inTree({ input: "" }, async (root) => {
    Deno.truncateSync(join(root, "input"), MAX_INPUT_BYTES + 1);
    const { code, stderr } = await hpatch(root, ["input"]);
    assert.deepEqual([code, stderr], [1, "hpatch: the input is larger than the limit of 64 MiB\n"]);
  }));

Deno.test("a flag's value can hold an equals sign", () =>
  inTree({ "a=b": "x=y\n" }, async (root) => {
    const { stdout } = await hpatch(root, ["grep", "--regexp=x=y", "--allow-read=a=b"]);
    assert.match(stdout, /^"a=b":1:\w{4} x=y\n$/);
  }));

Deno.test("a stray package.json above the temporary directory is not heeded", () =>
  inTree({ "package.json": "{ not JSON" }, async (root) => {
    const env = { TMPDIR: root };
    const { code, stderr } = await capture(PROGRAM, [...PROGRAM_ARGS, "--version"], "", { env });
    assert.deepEqual([code, stderr], [0, ""]);
  }));
