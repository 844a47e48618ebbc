// Divides a unified diff into its files, and passes over the messages and prose around them.
import type { Expected, Reject } from "../chunk_syntax.ts";
import { COMMIT_START } from "../form.ts";
import type { Instruction } from "../instruction.ts";
import { type Unwrapped, withoutCr } from "../wrapping.ts";
import { readBinaryPart } from "./binary.ts";
import { isGitDetail, readGitDetail } from "./git_header.ts";
import { hasNamesAt, type Hunk, readHunk } from "./hunk.ts";
import { readName } from "./names.ts";
import { type Names, namesInGitHeader } from "./paths.ts";

/** One file of a diff. Its instruction has a path only if `rename from` or `copy from` gave it. */
export interface Section {
  instruction: Instruction;
  /** The index of its first line. */
  start: number;
  /** The sections of one commit share this. */
  commit: number;
  /** From the `diff --git` line, and from the `---` and `+++` lines. */
  gitNames?: Names;
  names?: Names;
  lastHunk?: Hunk;
}

const GIT_HEADER = "diff --git ";
/** `diff -N` dates an absent file at the start of 1970, in the local time zone. */
const EPOCH = /\t(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)? /;
/** What `diff -r`, Subversion and Markdown put between files. */
const BETWEEN_FILES = /^(?:diff |Index: |={20,}$|Common subdirectories: |```|~~~|$)/;

/** Lines that say that something changed, but not how. Only the first two occur below a message. */
const WITHOUT_CONTENT: [RegExp, Expected][] = [
  [/^diff --(?:cc|combined) /, "no-merge"],
  [/^Submodule \S+ (?:[0-9a-f]+\.\.|contains )/, "no-submodule"],
  [/^(?:Binary files|Files|Symbolic links) (?=.* and ).+ differ$/, "binary-data"],
  [/^Only in .+: |^File .+ while file /, "both-sides"],
];

export class DiffReader {
  readonly sections: Section[] = [];
  #lines: readonly string[];
  #at = 0;
  #commit = 0;
  #isFromGit: boolean;
  /**
   * What the text outside of files is. Prose can follow a hunk that is known to be whole. After any
   * other hunk, it would be a line that lacks its sign.
   */
  #outside: "preface" | "message" | "prose" | "nothing" = "preface";

  constructor(private readonly input: Unwrapped, private readonly reject: Reject) {
    this.#lines = input.lines;
    this.#isFromGit = input.lines.some((line) => line.startsWith(GIT_HEADER));
    while (this.#at < this.#lines.length) {
      if (this.#startsFile()) this.#readFile();
      else this.#passOver();
    }
  }

  get #line(): string {
    return withoutCr(this.#lines[this.#at] ?? "");
  }

  #startsFile(): boolean {
    const isQuoted = this.#outside === "message" && this.#isFromGit;
    return this.#line.startsWith(GIT_HEADER) || !isQuoted && hasNamesAt(this.#lines, this.#at);
  }

  #passOver(): void {
    const line = this.#line;
    const refusals = this.#outside === "message" ? WITHOUT_CONTENT.slice(0, 2) : WITHOUT_CONTENT;
    const refusal = refusals.find(([pattern]) => pattern.test(line));
    if (refusal) this.reject(this.#at, refusal[1]);
    else if (COMMIT_START.test(line) || this.#outside !== "preface" && /^-- ?$/.test(line)) {
      this.#outside = "message";
      this.#commit++;
    } else if (this.#isCutHeader(line)) this.reject(this.#at, "whole-diff");
    else if (this.#isMisplaced(line)) {
      this.reject(this.#at, "diff-line", this.sections.at(-1)?.instruction);
    } else if (this.#outside === "nothing" && line !== "") this.#outside = "prose";
    this.#at++;
  }

  #isCutHeader(line: string): boolean {
    const isLast = this.#at === this.#lines.length - 1 && this.#outside !== "message";
    return isLast && (GIT_HEADER.startsWith(line) || line.startsWith("diff -"));
  }

  #isMisplaced(line: string): boolean {
    if (this.#outside === "message") return false;
    if (this.#outside === "preface") return line.startsWith("@@ -");
    return this.#outside === "prose"
      ? /^[-+@]/.test(line) || isGitDetail(line)
      : !BETWEEN_FILES.test(line);
  }

  #readFile(): void {
    const index = this.sections.length + 1;
    const instruction: Instruction = { index, kind: "update", path: "", chunks: [], diff: {} };
    const section: Section = { instruction, start: this.#at, commit: this.#commit };
    this.sections.push(section);
    const isCrlf = this.#lines[this.#at].endsWith("\r");
    if (this.#line.startsWith(GIT_HEADER)) this.#readGitHeader(section);
    if (this.#line === "GIT binary patch") this.#readBinary(instruction);
    else if (hasNamesAt(this.#lines, this.#at)) this.#readNames(section);

    while (this.#line.startsWith("@@")) {
      const hunk = readHunk(this.input, this.#at, instruction, isCrlf);
      if (hunk.error) this.reject(hunk.error.at, hunk.error.expected, instruction);
      instruction.chunks.push(hunk.chunk);
      [section.lastHunk, this.#at] = [hunk, hunk.end];
    }
    const isWhole = section.lastHunk ? section.lastHunk.length === "as-counted" : !section.names;
    this.#outside = isWhole ? "prose" : "nothing";
  }

  #readGitHeader(section: Section): void {
    const { instruction } = section;
    instruction.diff!.isGit = true;
    section.gitNames = namesInGitHeader(this.#line.slice(GIT_HEADER.length));
    for (this.#at++; isGitDetail(this.#line); this.#at++) {
      const expected = readGitDetail(instruction, this.#line);
      if (expected) this.reject(this.#at, expected, instruction);
    }
  }

  #readBinary(instruction: Instruction): void {
    const diff = instruction.diff!;
    if (!diff.ids) this.reject(this.#at, "binary-part", instruction);
    const forwards = readBinaryPart(this.#lines, this.#at + 1);
    // The second part is for going back.
    const backwards = readBinaryPart(this.#lines, forwards.end);
    if (!forwards.part || !backwards.part && backwards.end > forwards.end) {
      this.reject(backwards.end, "binary-part", instruction);
    }
    diff.binary = forwards.part;
    this.#at = backwards.end;
  }

  #readNames(section: Section): void {
    const [lines, at] = [this.#lines, this.#at];
    const fields = [lines[at], lines[at + 1]].map((line) => withoutCr(line).slice(4));
    const [old, fresh] = fields.map(readName);
    const areGenerated = Boolean(section.instruction.diff!.isGit) ||
      fields.every((field) => /\t\S/.test(field)) || Boolean(lines[at - 1]?.startsWith("diff "));
    section.names = { old, fresh, areGenerated };
    const hunkHeader = lines[at + 2] ?? "";
    if (old === undefined || EPOCH.test(fields[0]) && hunkHeader.includes("-0,0 ")) {
      section.instruction.kind = "add";
    } else if (fresh === undefined || EPOCH.test(fields[1]) && hunkHeader.includes("+0,0 ")) {
      section.instruction.kind = "delete";
    }
    this.#at += 2;
  }
}
