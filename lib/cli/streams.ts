import { toSystemError } from "../fs/disk.ts";
import { RequestError } from "../fs/request_error.ts";
import { escapeControls } from "../text/escape.ts";
import { INPUT_TOO_LARGE, MAX_INPUT_BYTES } from "../text/limits.ts";
import { concat, encode } from "../text/utf8.ts";
import { EXIT } from "./exit.ts";
import type { Output, Process } from "./process.ts";

const CHUNK_BYTES = 64 * 1024;

/** Reads and writes the standard streams whole. */
export class Streams {
  constructor(readonly process: Process) {}

  /** Writes all of `text`. Returns false if it could not, for another reason than a closed pipe. */
  write(output: Output, text: string): boolean {
    const bytes = encode(text);
    try {
      for (let done = 0; done < bytes.length;) {
        done += whenReady(() => output.writeSync(bytes.subarray(done)));
      }
      return true;
    } catch (error) {
      const { code, message } = toSystemError(error);
      if (code === "EPIPE") return true;
      if (output === this.process.stdout) this.complain(`cannot write the output: ${message}`);
      return false;
    }
  }

  /** Prints what a command exists to print, and gives the exit status. */
  deliver(text: string): number {
    return this.write(this.process.stdout, text) ? EXIT.done : EXIT.refused;
  }

  complain(message: string): void {
    this.write(this.process.stderr, `hpatch: ${escapeControls(message)}\n`);
  }

  /** Reads a file, or with no path standard input. It stops as soon as the limit is passed. */
  readInput(path?: string): Uint8Array {
    const parts: Uint8Array[] = [];
    let file: Deno.FsFile | undefined;
    try {
      if (path !== undefined) file = Deno.openSync(this.process.reach(path));
      for (let size = 0; size <= MAX_INPUT_BYTES;) {
        const chunk = new Uint8Array(CHUNK_BYTES);
        const count = whenReady(() => (file ?? this.process.stdin).readSync(chunk));
        if (count === null) return concat(parts);
        parts.push(count === CHUNK_BYTES ? chunk : chunk.slice(0, count));
        size += count;
      }
    } catch (error) {
      const reason = toSystemError(error).message;
      throw new RequestError(`cannot read ${path ?? "standard input"}: ${reason}`);
    } finally {
      file?.close();
    }
    throw new RequestError(INPUT_TOO_LARGE);
  }
}

/** A parent process can leave its pipes non-blocking. */
function whenReady<T>(transfer: () => T): T {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (toSystemError(error).code !== "EAGAIN" && (error as Error).name !== "WouldBlock") {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
