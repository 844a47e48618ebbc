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
  "text-diff": "use git apply for binary diffs, modes, links, copies and swapped names",
  "same-endings": "this hunk changes line endings; use git apply for that",
  "same-mark": "this hunk adds or removes a byte order mark; use git apply for that",
};

/** The errors in which the line itself would say nothing. */
const UNQUOTED: FormatError["expected"][] = [
  "begin",
  "end",
  "real-line-ends",
  "no-json",
  "same-endings",
  "same-mark",
];

export function wordFormatError({ line, text, expected }: FormatError): string {
  const found = UNQUOTED.includes(expected) ? "" : `unexpected ${quote(text)}; `;
  return `Patch format error at line ${line}: ${found}${ALLOWED[expected]}`;
}
