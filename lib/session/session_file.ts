import { dirname, resolve } from "node:path";
import { currentUser, disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { Staging } from "../fs/staging.ts";
import { readText } from "../fs/text_file.ts";
import { WorkTree } from "../fs/work_tree.ts";
import type { Note } from "../text/note.ts";
import { encode } from "../text/utf8.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import { Session } from "./session.ts";

/** A session that outlives its process. */
export class SessionFile {
  readonly session: Session;
  #location = "";
  #saved: string;

  /** A missing or empty file starts a new session. Any other that is not ours is an error. */
  constructor(private readonly path: string) {
    const subject = `the session file ${path}`;
    const text = concerning(subject, () => this.#read(subject));
    try {
      this.session = text.trim() === "" ? new Session() : Session.restore(text);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      throw new RequestError(`${subject}: ${error.message}; name another, or remove it`);
    }
    this.#saved = this.session.serialize();
  }

  /** The edit stands whether or not this works, so a failure is only a note. */
  save(): Note[] {
    const text = this.session.serialize();
    if (text === this.#saved) return [];
    const staging = new Staging(disk);
    const error = failureOf(() => {
      const { path } = staging.write(this.#location, encode(text), { mode: 0o600 });
      staging.install(path, this.#location);
      this.#saved = text;
    });
    staging.cleanUp();
    const message = `the session was not saved: ${error?.message}`;
    return error ? [{ kind: "session-not-saved", path: this.path, message }] : [];
  }

  #read(subject: string): string {
    const absolute = resolve(this.path);
    const location = this.#location = new WorkTree(disk, dirname(absolute)).resolver.follow(
      absolute,
    );
    const entry = disk.stat(location);
    if (!entry) return "";
    // Its script is run by a recovery, so nobody else may have supplied it.
    if (entry.uid !== (currentUser() ?? entry.uid)) {
      throw new RequestError(`${subject} belongs to another user`);
    }
    return readText(entry, () => disk.read(location)).text;
  }
}
