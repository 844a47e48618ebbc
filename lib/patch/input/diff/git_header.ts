// The lines between `diff --git` and a file's hunks.
import type { Expected } from "../chunk_syntax.ts";
import type { Instruction } from "../instruction.ts";
import { unquote } from "./names.ts";

const MODE = /^(old|new|new file|deleted file) mode (\S*)\s*$/;
const INDEX = /^index (?:([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?\s*$)?/;
const ORIGIN = /^(rename|copy) (from|to) (.+)/s;

export function isGitDetail(line: string): boolean {
  return [MODE, INDEX, ORIGIN, /^(?:dis)?similarity index /].some((form) => form.test(line));
}

/** Adds what one line says to the instruction, or says why it cannot be followed. */
export function readGitDetail(file: Instruction, line: string): Expected | undefined {
  const [mode, index, origin] = [MODE, INDEX, ORIGIN].map((form) => form.exec(line));
  if (origin) {
    if (origin[1] === "copy") file.kind = "copy";
    file[origin[2] === "from" ? "path" : "destination"] = unquote(origin[3]);
  } else if (index?.[1]) {
    file.diff!.ids = { old: index[1], fresh: index[2] };
    if (index[3]) return readType(file, index[3]);
  } else if (mode) {
    const [, role, digits] = mode;
    if (role === "new file") file.kind = "add";
    if (role === "deleted file") file.kind = "delete";
    const expected = readType(file, digits);
    if (role.startsWith("new") && !file.diff!.isSymlink) {
      file.diff!.isExecutable = (parseInt(digits, 8) & 0o100) !== 0;
    }
    return expected;
  }
}

function readType({ diff }: Instruction, mode: string): Expected | undefined {
  if (mode === "160000") return "no-submodule";
  if (!/^(?:100[0-7]{3}|120000)$/.test(mode)) return "git-mode";
  const isSymlink = mode === "120000";
  // Git writes a change of type as a deletion and an addition.
  if (diff!.isSymlink === !isSymlink) return "git-mode";
  diff!.isSymlink = isSymlink;
}
