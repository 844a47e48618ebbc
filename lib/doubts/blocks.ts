import type { Document } from "../text/document.ts";

/** Comments and `#if` lines are often not indented with the code around them. */
const SAYS_NO_DEPTH = /^[ \t]*(?:$|#|\/\/)/;
const CLOSER = /^[ \t]*(?:[)\]}]|<\/|(?:end|fi|done|esac)\b)/;

/** Where the block that a line opens or is in ends, by indentation. It looks no further than `goal`. */
export function lastLineOfBlock(document: Document, anchor: number, goal: number): number {
  if (goal === anchor) return goal;
  const next = (line: number) => {
    while (++line < document.lineCount && SAYS_NO_DEPTH.test(document.line(line)));
    return line;
  };
  /** The brace that some styles put on a line of its own belongs to the line above. */
  const isLoneBrace = (line: number) =>
    line < document.lineCount && document.line(line).trim() === "{";
  const opens = (line: number) =>
    document.depthOf(next(line)) > document.depthOf(line) ||
    isLoneBrace(next(line)) && !/^\s*}/.test(document.line(line));

  const isCode = !SAYS_NO_DEPTH.test(document.line(anchor));
  const outer = isCode && opens(anchor)
    ? document.depthOf(anchor)
    : document.depthOf(isCode ? anchor : next(anchor)) - 1;
  let last = anchor;
  while (last < goal) {
    const line = next(last);
    if (line >= document.lineCount) return goal;
    const text = document.line(line);
    if (document.depthOf(line) > outer || isLoneBrace(line) && opens(last)) last = line;
    else if (!CLOSER.test(text)) return withTrailingComments(document, last, outer);
    // The `) {` of a long signature, or a `} else {`, carries the block on.
    else if (opens(line)) last = line;
    else return line;
  }
  return goal;
}

function withTrailingComments(document: Document, last: number, outer: number): number {
  for (let line = last + 1; SAYS_NO_DEPTH.test(document.line(line)); line++) {
    if (!document.isBlank(line) && document.depthOf(line) > outer) last = line;
  }
  return last;
}
