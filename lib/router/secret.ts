import { join } from "node:path";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { claim } from "../history/place.ts";
import { decode, encode } from "../text/utf8.ts";

const FILE_NAME = "route-secret";

/**
 * The first part of the router's paths, which keeps the machine's other users out. It is made once,
 * so that Codex's settings last, in the first of the `places` that will do.
 */
export function secretIn(places: readonly string[]): string {
  const causes: string[] = [];
  for (const place of places) {
    const path = join(place, FILE_NAME);
    const error = failureOf(() => {
      claim(place);
      if (!disk.stat(path)) disk.create(path, encode(`${crypto.randomUUID()}\n`), 0o600);
    });
    if (!error) return concerning(path, () => secretOf(path));
    causes.push(`${place}: ${error.message}`);
  }
  throw new RequestError(
    `the router's secret has no place; set HPATCH_STATE_DIR (${causes.join("; ")})`,
  );
}

function secretOf(path: string): string {
  const { type, mode } = disk.stat(path)!;
  const secret = type === "regular-file" ? decode(disk.read(path))?.trim() ?? "" : "";
  if (/^[\w-]{32,}$/.test(secret) && (mode & 0o077) === 0) return secret;
  throw new RequestError(
    `${path} holds no secret, or others can read it; remove it, and the router makes a new one`,
  );
}
