import { dirname, join } from "node:path";
import type { FileSystem } from "./file_system.ts";

/**
 * Gives one name to spellings that a filesystem folds together by case or Unicode form. It touches
 * the disk only when two such spellings meet in one run.
 */
export class EntryNames {
  #spellings = new Map<string, string[]>();

  constructor(private readonly fs: FileSystem) {}

  /** The path of `name` in `directory`, under the first spelling seen for that entry. */
  pathOf(directory: string, name: string): string {
    const prefix = directory === "/" ? "/" : `${directory}/`;
    const key = prefix + name.normalize().toLowerCase();
    const known = this.#spellings.get(key) ?? [];
    if (known.includes(name)) return prefix + name;
    const twin = known.find((other) => this.#areOneEntry(directory, name, other));
    if (!twin) this.#spellings.set(key, [...known, name]);
    return prefix + (twin ?? name);
  }

  #areOneEntry(directory: string, first: string, second: string): boolean {
    const [a, b] = [first, second].map((name) => this.fs.stat(join(directory, name)));
    if (!a && !b) return this.#foldsCase(directory);
    if (a?.id !== b?.id) return false;
    const listed = this.fs.list(directory);
    return !(listed.includes(first) && listed.includes(second));
  }

  /** Tries some existing name in another case, here or in the nearest directory that has one. */
  #foldsCase(directory: string): boolean {
    const listed = this.fs.stat(directory)?.type === "directory" ? this.fs.list(directory) : [];
    const sample = listed.find((name) => /[a-z]/.test(name));
    if (!sample) return directory !== "/" && this.#foldsCase(dirname(directory));
    const other = sample.replace(/[a-z]/, (letter) => letter.toUpperCase());
    return !listed.includes(other) && this.fs.stat(join(directory, other)) !== undefined;
  }
}
