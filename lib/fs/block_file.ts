import { call, readInto, writeAll } from "./disk.ts";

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
      return readInto(this.#file, bytes);
    });
  }

  write(offset: number, parts: readonly Uint8Array[]): void {
    call(() => {
      this.#file.seekSync(offset, Deno.SeekMode.Start);
      for (const bytes of parts) writeAll(this.#file, bytes);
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
