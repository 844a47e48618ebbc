import { clip } from "../text/escape.ts";
import { withoutBom } from "../text/utf8.ts";
import { trim, trimEnd } from "../text/whitespace.ts";
import type { Chunk, Instruction } from "./instruction.ts";
import type { FormatError } from "./result.ts";

export interface Patch {
  /** One for each header, even after an error, as the ledger lists them all. */
  instructions: Instruction[];
  /** The first error, and the instruction that owns it if one does. */
  error?: { fault: FormatError; owner?: Instruction };
}

const BEGIN = /^\*\*\* Begin Patch( \*\*\*)?$/;
const END = /^\*\*\* End Patch( \*\*\*)?$/;
const HEADER = /^\*\*\* (Add|Delete|Update) File: (.+)$/s;
const NUMBERED = /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/;
const KINDS = { Add: "add", Delete: "delete", Update: "update" } as const;
const ENVIRONMENT = "*** Environment ID:";
const MOVE = "*** Move to: ";
const NO_NEWLINE = "\\ No newline at end of file";

type Expected = FormatError["expected"];

/** Line numbers count from the patch's first line, inside any wrapper. */
export function parsePatch(input: string): Patch {
  const lines = unwrap(trim(withoutBom(trim(input)))).split(/\r?\n/);
  const patch: Patch = { instructions: [] };
  const reject = (index: number, expected: Expected, owner?: Instruction) => {
    const text = clip(lines[index], 64);
    patch.error ??= { fault: { kind: "format", line: index + 1, text, expected }, owner };
  };
  const begins = BEGIN.test(trim(lines[0]));
  if (!begins) reject(0, "begin");

  let current: Instruction | undefined;
  for (let i = begins ? 1 : 0; i < lines.length; i++) {
    const isLast = i === lines.length - 1;
    // Within an update, a leading space makes context.
    const marker = current?.kind === "update" && !isLast ? trimEnd(lines[i]) : trim(lines[i]);
    if (END.test(marker)) {
      const isRepeated = i === lines.length - 2 && END.test(trim(lines[i + 1]));
      if (!isLast && !isRepeated) reject(i + 1, "nothing");
      return patch;
    }
    const header = HEADER.exec(marker);
    if (header) {
      const kind = KINDS[header[1] as keyof typeof KINDS];
      const chunks = kind === "add" ? [{ lines: [] }] : [];
      current = { index: patch.instructions.length + 1, kind, path: header[2], chunks };
      patch.instructions.push(current);
    } else if (isLast) break;
    else if (current) {
      const expected = readBodyLine(current, lines[i], marker);
      if (expected) reject(i, expected, current);
    } else if (!marker.startsWith(ENVIRONMENT)) reject(i, "header");
    else if (i > 1 || marker === ENVIRONMENT) reject(i, "environment");
  }
  reject(lines.length - 1, "end");
  return patch;
}

/** Removes one closed shell heredoc or Markdown fence. */
function unwrap(text: string): string {
  const [firstEnd, lastStart] = [text.indexOf("\n"), text.lastIndexOf("\n")];
  if (firstEnd === lastStart) return text;
  const [first, last] = [trim(text.slice(0, firstEnd)), trim(text.slice(lastStart))];
  const word = /^(?:apply_patch\s*)?<<-?\s*(['"]?)([^\s'"]+)\1$/.exec(first)?.[2];
  const fence = /^(`{3,}|~{3,})/.exec(first)?.[1];
  const isClosed = fence ? last.startsWith(fence) && /^(`+|~+)$/.test(last) : last === word;
  return isClosed ? trim(text.slice(firstEnd, lastStart)) : text;
}

/** Adds a line to an instruction, or says what was expected in its place. */
function readBodyLine(
  instruction: Instruction,
  line: string,
  marker: string,
): Expected | undefined {
  const { kind, chunks } = instruction;
  if (kind === "delete") return "header";
  const chunk = chunks.at(-1);
  if (kind === "add") {
    return line[0] === "+" || marker === NO_NEWLINE ? readText(chunk!, line, marker) : "added-line";
  }
  if (marker.startsWith(MOVE) && !chunk && instruction.destination === undefined) {
    instruction.destination = marker.slice(MOVE.length);
  } else if (NUMBERED.test(marker)) chunks.push({ lines: [], numbered: true });
  else if (marker === "@@") chunks.push({ lines: [] });
  else if (marker.startsWith("@@ ")) chunks.push({ lines: [], anchor: marker.slice(3) });
  else if (chunk?.endOfFile) return marker === "" ? undefined : "chunk-start";
  else if (marker === "*** End of File") {
    if (chunk) chunk.endOfFile = true;
  } else {
    if (!chunk) chunks.push({ lines: [] });
    return readText(chunks.at(-1)!, line, marker);
  }
}

function readText(chunk: Chunk, line: string, marker: string): Expected | undefined {
  if (marker === NO_NEWLINE && chunk.lines.length > 0) {
    if (chunk.lines.at(-1)!.sign === "+") chunk.unterminated = true;
    return undefined;
  }
  const sign = line[0] ?? " ";
  if (sign !== " " && sign !== "-" && sign !== "+") return "chunk-line";
  if (chunk.unterminated && sign === "+") return "no-more-lines";
  chunk.lines.push({ sign, text: line.slice(1) });
}
