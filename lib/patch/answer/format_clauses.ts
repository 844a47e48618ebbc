import { quote } from "../../text/escape.ts";
import type { FormatError } from "../result.ts";

const HEADERS = '"*** Add File: PATH", "*** Delete File: PATH", "*** Update File: PATH"';
const ALLOWED: Record<FormatError["expected"], string> = {
  "begin": 'the patch must begin with "*** Begin Patch"',
  "end": 'the patch must end with "*** End Patch"',
  "nothing": 'nothing can follow "*** End Patch"',
  "environment": "a patch has at most one Environment ID, on its second line and not blank",
  "header": `the line must be ${HEADERS} or "*** End Patch"`,
  "added-line": 'each line of an added file must start with "+"',
  "chunk-start": 'after "*** End of File" must come "@@", a file header or "*** End Patch"',
  "chunk-line": 'each line of an update must start with " ", "-", "+" or "@@ ", and ' +
    '"*** Move to: PATH" comes once, right after the header',
  "no-more-lines": 'no line can be added after "\\ No newline at end of file"',
  "real-line-ends": "its line ends are written as the two characters \\n; send real line breaks",
  "no-json": "the patch lies inside JSON; send the text of the patch alone, with real line breaks",
  "diff-line": 'in a unified diff, "---" and "+++" lines name a file, "@@" starts a hunk, and ' +
    'each line of a hunk starts with " ", "-" or "+" (in a new file, only "+")',
  "diff-names": 'the "---" and "+++" lines must name one file; a move needs "diff --git", ' +
    '"rename from" and "rename to" lines',
  "whole-diff": "the diff is cut off, as this header has no changes below it; send the whole diff",
  "utf8-name": "a file's path must be UTF-8, and no longer than the system allows",
  "git-mode": "a file keeps its type, and its mode is 100644, 100755 or 120000",
  "binary-part":
    'a binary part has an "index" line, then "literal" or "delta" and whole lines of data',
  "binary-data": "the diff does not show how these differ; make it with git diff --binary",
  "both-sides": "the diff does not show this file's content; make it with diff -ruN",
  "no-submodule": "a submodule cannot be changed; make the diff with --ignore-submodules",
  "no-merge": "a merge's combined diff cannot be applied; make it with --first-parent",
  "block-start": 'a block starts with "<<<<<<< SEARCH" in the first column',
  "block-path": "the line above this block must be the file's path alone",
  "block-end": 'this block needs a "=======" line, and then ">>>>>>> REPLACE"',
  "one-divider": 'a block has one "=======" line',
  "known-form": 'the patch must begin with "*** Begin Patch". hpatch also reads a script, which ' +
    'begins with "in PATH", a unified diff, SEARCH/REPLACE blocks, and JSON with old_string',
};

/** The errors in which the line itself would say nothing. */
const UNQUOTED: FormatError["expected"][] = [
  "begin",
  "end",
  "real-line-ends",
  "no-json",
  "whole-diff",
  "block-path",
  "block-end",
  "known-form",
];

export function wordFormatError({ line, text, expected }: FormatError): string {
  const found = UNQUOTED.includes(expected) ? "" : `unexpected ${quote(text)}; `;
  return `Patch format error at line ${line}: ${found}${ALLOWED[expected]}`;
}
