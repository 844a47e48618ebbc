// Joins a runtime, its libraries and front.c into one program that needs nothing but /proc.
import { join } from "node:path";
import { capture, run } from "../run.ts";

const PAGE = 4096;
const ROOM_FOR_FRONT = 16 * PAGE;
const COMPILER_FLAGS = [
  "-Os",
  "-s",
  "-Wall",
  "-static",
  "-nostdlib",
  "-ffreestanding",
  "-fno-pie",
  "-no-pie",
  "-fno-stack-protector",
  // Above the runtime, which takes the usual address.
  "-Wl,-Ttext-segment=0x10000000",
];

/** Replaces the program at `runtime` with a static one, made with this machine's glibc. */
export async function makeStatic(runtime: string, scratch: string): Promise<void> {
  const { loader, libraries } = await dependenciesOf(runtime);
  let end = ROOM_FOR_FRONT;
  const parts = [runtime, loader, ...libraries].map((path) => {
    const part = { offset: end, bytes: Deno.readFileSync(path) };
    end += Math.ceil(part.bytes.length / PAGE) * PAGE;
    return part;
  });
  const places = parts.map(({ offset, bytes }) => `{${offset}, ${bytes.length}}`);
  Deno.writeTextFileSync(
    join(scratch, "parts.h"),
    `static const Part RUNTIME = ${places[0]}, LOADER = ${places[1]};\n` +
      `static const Part LIBRARIES[] = {${places.slice(2)}};\n`,
  );
  const program = new Uint8Array(end);
  program.set(await compileFront(scratch));
  for (const { offset, bytes } of parts) program.set(bytes, offset);
  Deno.writeFileSync(runtime, program);
}

async function dependenciesOf(program: string): Promise<{ loader: string; libraries: string[] }> {
  const env = { LD_LIBRARY_PATH: "", LD_PRELOAD: "" };
  const { code, stdout, stderr } = await capture("ldd", [program], "", { env });
  const loader = stdout.match(/^\s*(\/\S*ld-linux\S*)/m)?.[1];
  if (code !== 0 || !loader || stdout.includes("not found")) {
    throw new Error(`--static needs glibc and libgcc on this machine:\n${stdout}${stderr}`);
  }
  const libraries = Array.from(stdout.matchAll(/^\s*lib\S+ => (\S+)/gm), ([, path]) => path);
  return { loader, libraries };
}

async function compileFront(scratch: string): Promise<Uint8Array> {
  const [source, output] = [join(import.meta.dirname!, "front.c"), join(scratch, "front")];
  try {
    await run("cc", [...COMPILER_FLAGS, "-I", scratch, "-o", output, source]);
  } catch (cause) {
    throw new Error("--static needs a C compiler named cc, and glibc's headers", { cause });
  }
  const front = Deno.readFileSync(output);
  if (front.length > ROOM_FOR_FRONT) throw new Error("front.c has outgrown its room");
  return front;
}
