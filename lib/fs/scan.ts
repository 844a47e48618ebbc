// For going through thousands of files, where a `stat` and a new buffer for each would take as long
// as all the rest. Every failure is a `SystemError`.
import { call } from "./disk.ts";
import { MIB } from "../text/limits.ts";

/** The entries of a directory with their types, in the order of their names. */
export function scanDirectory(
  location: string,
): { name: string; isFile: boolean; isDirectory: boolean }[] {
  return call(() => Array.from(Deno.readDirSync(location))).sort((a, b) =>
    a.name < b.name ? -1 : 1
  );
}

let buffer: Uint8Array | undefined;

/** The bytes of a regular file, which last only until the next call. Undefined for a large one. */
export function readBriefly(location: string): Uint8Array | undefined {
  const room = buffer ??= new Uint8Array(4 * MIB);
  return call(() => {
    const file = Deno.openSync(location);
    try {
      for (let size = 0; size < room.length;) {
        const count = file.readSync(room.subarray(size));
        if (count === null) return room.subarray(0, size);
        size += count;
      }
    } finally {
      file.close();
    }
  });
}

/** The first bytes of a regular file. */
export function readStart(location: string, length: number): Uint8Array {
  return call(() => {
    const file = Deno.openSync(location);
    try {
      const bytes = new Uint8Array(length);
      return bytes.subarray(0, file.readSync(bytes) ?? 0);
    } finally {
      file.close();
    }
  });
}
