import { BOM } from "../../text/utf8.ts";
import { trimEnd } from "../../text/whitespace.ts";
import { type Expected, readChunkHeader, readChunkLine } from "./chunk_syntax.ts";
import { commonPath, pathOfGitHeader, readName, unquote } from "./diff_names.ts";
import { type Chunk, type Instruction, newSide, oldSide } from "./instruction.ts";
import { withoutCr } from "./wrapping.ts";

const GIT_HEADER = "diff --git ";
const GIT_DETAIL =
  /^(?:index|(?:dis)?similarity index|(?:new|deleted) file mode|rename (?:from|to)) /;
/** What a patch cannot express. Mode 120000 is a symlink, and 160000 a submodule. */
const NOT_TEXT = new RegExp(
  "^(?:(?:old|new) mode |copy (?:from|to) |GIT binary patch|Binary files .* differ|diff --cc |" +
    "new file mode (?!100644)|index \\S+ 1[26]0000)",
);
/** What `diff -r` and Subversion print between files. */
const BETWEEN_FILES = /^(?:diff |Index: |={20,}$|Only in |$)/;

/** Whether a diff's first header comes before any marker of a patch. */
export function isUnifiedDiff(lines: readonly string[]): boolean {
  const first = lines.findIndex((line, i) => /^\s*\*\*\* /.test(line) || startsFile(lines, i));
  return first >= 0 && startsFile(lines, first);
}

function startsFile(lines: readonly string[], i: number): boolean {
  return lines[i].startsWith(GIT_HEADER) || hasNamesAt(lines, i);
}

function hasNamesAt(lines: readonly string[], i: number): boolean {
  return Boolean(lines[i]?.startsWith("--- ") && lines[i + 1]?.startsWith("+++ "));
}

/** Turns each file of a unified diff into an instruction. The counts of a hunk are not read. */
export class UnifiedDiffReader {
  #at = 0;
  /** The paths that earlier files of this commit were added or moved to. */
  #created = new Set<string>();

  constructor(
    private readonly lines: readonly string[],
    private readonly instructions: Instruction[],
    private readonly reject: (index: number, expected: Expected, owner?: Instruction) => void,
  ) {}

  read(): void {
    // A mail has a message above its first file, and a signature below its last.
    let isInMessage = true;
    while (this.#at < this.lines.length) {
      if (startsFile(this.lines, this.#at)) {
        this.#readFile();
        isInMessage = false;
        continue;
      }
      if (this.#endsCommit()) {
        isInMessage = true;
        this.#created.clear();
      } else if (NOT_TEXT.test(this.#line)) this.reject(this.#at, "text-diff");
      else if (isInMessage ? this.#line.startsWith("@@ -") : !BETWEEN_FILES.test(this.#line)) {
        this.reject(this.#at, "diff-line", isInMessage ? undefined : this.instructions.at(-1));
      }
      this.#at++;
    }
  }

  get #line(): string {
    return withoutCr(this.lines[this.#at] ?? "");
  }

  #endsCommit(): boolean {
    return this.#line === "-- " && /^\d+\.\d+/.test(this.lines[this.#at + 1] ?? "") ||
      /^(?:From|commit) [0-9a-f]{40}\b/.test(this.#line);
  }

  #readFile(): void {
    const start = this.#at;
    const file: Instruction = {
      index: this.instructions.length + 1,
      kind: "update",
      path: "",
      chunks: [],
    };
    if (this.#line.startsWith(GIT_HEADER)) this.#readGitHeader(file);
    if (hasNamesAt(this.lines, this.#at)) this.#readNames(file);
    if (file.path === "") return this.reject(start, "diff-names");
    this.instructions.push(file);

    // Git renames all files at once, and a patch one after the other.
    const { path, destination } = file;
    if (destination && this.#created.has(path)) this.reject(start, "text-diff", file);
    file.expectsFreePath = Boolean(destination) || file.kind === "add";
    if (file.expectsFreePath) this.#created.add(destination ?? path);

    while (this.#line.startsWith("@@")) file.chunks.push(this.#readHunk(file));
    // Names without a hunk are a diff that was cut short.
    const isBare = file.kind === "update" && !destination && file.chunks.length === 0;
    if (isBare) this.reject(Math.min(this.#at, this.lines.length - 1), "diff-line", file);
    if (file.kind === "add") {
      const lines = file.chunks.flatMap(({ lines }) => lines);
      file.chunks = [{ lines, unterminated: file.chunks.at(-1)?.unterminated }];
    }
  }

  #readGitHeader(file: Instruction): void {
    file.path = pathOfGitHeader(this.#line) ?? "";
    for (this.#at++; GIT_DETAIL.test(this.#line) || NOT_TEXT.test(this.#line); this.#at++) {
      const line = this.#line;
      const [, side, name] = /^rename (from|to) (.*)/.exec(line) ?? [];
      if (NOT_TEXT.test(line)) this.reject(this.#at, "text-diff");
      if (side) file[side === "from" ? "path" : "destination"] = unquote(name);
      else if (line.startsWith("new file")) file.kind = "add";
      else if (line.startsWith("deleted file")) file.kind = "delete";
    }
  }

  #readNames(file: Instruction): void {
    const [old, fresh] = [0, 1].map((i) => readName(withoutCr(this.lines[this.#at + i]).slice(4)));
    const path = commonPath({ old, fresh });
    const agrees = file.path === "" || [path, old, fresh].includes(file.path);
    if (!agrees && file.destination === undefined) this.reject(this.#at, "diff-names");
    file.path ||= path ?? "";
    if (old === undefined) file.kind = "add";
    else if (fresh === undefined) file.kind = "delete";
    this.#at += 2;
  }

  #readHunk(file: Instruction): Chunk {
    const header = this.#at;
    const chunk = hunkOf(trimEnd(this.#line));
    // If the diff's own lines end in LF, a CR belongs to the file.
    const showsEndings = !this.lines[header].endsWith("\r");
    const signs = { add: "+", delete: "-", update: " -+" }[file.kind];
    const end = this.#endOfHunk();
    for (this.#at = header + 1; this.#at < end; this.#at++) {
      const line = showsEndings && file.kind === "add" ? this.lines[this.#at] : this.#line;
      const last = chunk.lines.at(-1)?.sign;
      if (line.startsWith("\\ ")) {
        if (last === "+") chunk.unterminated = true;
        if (last === "-") chunk.wasUnterminated = true;
        continue;
      }
      const expected = signs.includes(line[0] ?? signs[0])
        ? readChunkLine(chunk, line || signs[0], this.#at + 1)
        : "diff-line";
      if (expected) this.reject(this.#at, expected, file);
    }
    if (showsEndings && this.#changesEndings(chunk)) this.reject(header, "same-endings", file);
    if (changesMark(chunk)) this.reject(header, "same-mark", file);
    while (this.#at < this.lines.length && this.#line === "") this.#at++;
    return chunk;
  }

  /** The line after the hunk's last one that is not empty. It moves the reader. */
  #endOfHunk(): number {
    let end = ++this.#at;
    for (; this.#at < this.lines.length && /^(?:[ +-]|\\ |$)/.test(this.#line); this.#at++) {
      // Without a hunk below them, `--- x` and `+++ y` remove `-- x` and add `++ y`.
      const opensFile = hasNamesAt(this.lines, this.#at) &&
        this.lines[this.#at + 2]?.startsWith("@@");
      if (opensFile || this.#endsCommit()) break;
      if (this.#line !== "") end = this.#at + 1;
    }
    return end;
  }

  /** Whether a line is removed with one ending and added again with the other. */
  #changesEndings({ lines, unterminated, wasUnterminated }: Chunk): boolean {
    if (unterminated || wasUnterminated) return false;
    const hasCr = (number: number) => this.lines[number - 1].endsWith("\r");
    const [removed, added] = ["-", "+"].map((sign) => lines.filter((line) => line.sign === sign));
    const endings = new Map(removed.map(({ text, number }) => [text, hasCr(number)]));
    return added.some(({ text, number }) => endings.get(text) === !hasCr(number));
  }
}

/** Whether just one side starts with a byte order mark, which an update always leaves as it is. */
function changesMark(chunk: Chunk): boolean {
  if (chunk.statedStart !== 0) return false;
  const [[old], [fresh]] = [oldSide(chunk), newSide(chunk)];
  return old !== undefined && fresh !== undefined && old.startsWith(BOM) !== fresh.startsWith(BOM);
}

/** Models also write `@@ ... @@`, with no numbers at all. */
function hunkOf(header: string): Chunk {
  const stated = /^@@ ?-(\d+)(?:,\d+)?(?: \+(\d+))?/.exec(header);
  if (stated) {
    const [statedStart, statedResultStart] = [stated[1], stated[2] ?? stated[1]]
      .map((number) => Math.max(0, Number(number) - 1));
    return { lines: [], numbered: true, statedStart, statedResultStart };
  }
  const anchor = readChunkHeader(header)?.anchor;
  return anchor && /\p{L}/u.test(anchor) ? { lines: [], anchor } : { lines: [], numbered: true };
}
