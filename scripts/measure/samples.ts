import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Document } from "../../lib/text/document.ts";
import { decode } from "../../lib/text/utf8.ts";
import { capture } from "../run.ts";

export interface Sample {
  path: string;
  document: Document;
}

/** Seeded choices (a Lehmer generator), so that a measurement can be repeated. */
export class Dice {
  constructor(private state: number) {}

  below(limit: number): number {
    this.state = this.state * 48271 % 0x7fffffff;
    return this.state % limit;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)];
  }
}

/** The nonempty UTF-8 files under `directory` whose paths match, in a fixed order. */
export function samplesIn(directory: string, wanted: RegExp): Sample[] {
  const names = readdirSync(directory, { recursive: true, encoding: "utf8" });
  return names.filter((name) => wanted.test(name)).sort().flatMap((name) => {
    const path = join(directory, name);
    const content = Deno.lstatSync(path).isFile && decode(Deno.readFileSync(path));
    return content ? [{ path, document: Document.from(content) }] : [];
  });
}

/** Python's standard library, without its tests, some of which are broken on purpose. */
export async function pythonLibrary(): Promise<Sample[]> {
  const query = "import sysconfig; print(sysconfig.get_path('stdlib'))";
  const directory = await answerOf("python3", "-c", query);
  return samplesIn(directory, /^(?!site-packages\/|(.*\/)?tests?\/).*\.py$/);
}

export async function npmSources(): Promise<Sample[]> {
  return samplesIn(join(await answerOf("npm", "root", "-g"), "npm"), /\.[cm]?js$/);
}

export async function goLibrary(): Promise<Sample[]> {
  return samplesIn(join(await answerOf("go", "env", "GOROOT"), "src"), /^(?!.*testdata\/).*\.go$/);
}

async function answerOf(program: string, ...args: string[]): Promise<string> {
  return (await capture(program, args)).stdout.trim();
}
