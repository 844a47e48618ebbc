import { call } from "./disk.ts";

/** A private file, read and written at any offset. It stays writable after access is revoked. */
export class BlockFile {
  #file: Deno.FsFile;

  constructor(location: string) {
    const options = { read: true, write: true, create: true, mode: 0o600 };
    this.#file = call(() => Deno.openSync(location, options));
  }

  get size(): number {
    return call(() => this.#file.seekSync(0, Deno.SeekMode.End));
  }

  /** Fewer bytes, if the file ends first. They can be read into `bytes`, of that length. */
  read(offset: number, length: number, bytes: Uint8Array = new Uint8Array(length)): Uint8Array {
    return call(() => {
      this.#file.seekSync(offset, Deno.SeekMode.Start);
      let done = 0;
      for (let count; done < length && (count = this.#file.readSync(bytes.subarray(done)));) {
        done += count;
      }
      return bytes.subarray(0, done);
    });
  }

  write(offset: number, parts: readonly Uint8Array[]): void {
    call(() => {
      this.#file.seekSync(offset, Deno.SeekMode.Start);
      for (const bytes of parts) {
        for (let done = 0; done < bytes.length;) done += this.#file.writeSync(bytes.subarray(done));
      }
    });
  }

  truncate(size: number): void {
    call(() => this.#file.truncateSync(size));
  }

  sync(): void {
    call(() => this.#file.syncSync());
  }

  close(): void {
    this.#file.close();
  }
}

/** Makes a directory, and its missing parents, for this user alone. */
export function makePrivateDirectory(location: string): void {
  call(() => Deno.mkdirSync(location, { recursive: true, mode: 0o700 }));
}
