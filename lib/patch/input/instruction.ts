import type { FormatError } from "../result.ts";

export interface Patch {
  /** One for each header, even after an error, as the ledger lists them all. */
  instructions: Instruction[];
  /** The first error, and the instruction that owns it if one does. */
  error?: { fault: FormatError; owner?: Instruction };
}

export interface ChunkLine {
  sign: " " | "-" | "+";
  text: string;
  /** Its line in the patch, from 1. Feedback names it by this, and does not repeat its text. */
  number: number;
}

export interface Chunk {
  anchor?: string;
  lines: ChunkLine[];
  /** Its header had line numbers, so it must fit one place only. */
  numbered?: boolean;
  /** In a unified diff, the line from 0 at which its header says that the old side starts. */
  statedStart?: number;
  /** The same for the new side. */
  statedResultStart?: number;
  endOfFile?: boolean;
  /** Its last added line has no terminator. */
  unterminated?: boolean;
  /** In a unified diff, its last removed line had no terminator. */
  wasUnterminated?: boolean;
}

export interface Instruction {
  /** From 1. */
  index: number;
  kind: "add" | "delete" | "update";
  path: string;
  destination?: string;
  /** The two paths with the whitespace that followed them, if any did. */
  padded?: { path?: string; destination?: string };
  /** A unified diff says that the path which it adds, or moves to, is free. */
  expectsFreePath?: boolean;
  /** An add has one chunk, of added lines. A delete has chunks only in a unified diff. */
  chunks: Chunk[];
}

/** Whitespace after a path is padding, unless an entry is really named so, as `trail ` can be. */
export function withPaddedNames(
  instruction: Instruction,
  exists: (path: string) => boolean,
): Instruction {
  const real = Object.entries(instruction.padded ?? {}).filter(([, path]) => exists(path));
  return { ...instruction, ...Object.fromEntries(real) };
}

/** The anchors of each chunk that has lines: those stacked above it, then its own. */
export function anchorStacks(chunks: readonly Chunk[]): Map<Chunk, string[]> {
  const stacks = new Map<Chunk, string[]>();
  let stack: string[] = [];
  for (const chunk of chunks) {
    if (chunk.anchor !== undefined) stack.push(chunk.anchor);
    if (chunk.lines.length === 0) continue;
    stacks.set(chunk, stack);
    stack = [];
  }
  return stacks;
}

export function oldSide({ lines }: Chunk): string[] {
  return lines.filter(({ sign }) => sign !== "+").map(({ text }) => text);
}

export function newSide({ lines }: Chunk): string[] {
  return lines.filter(({ sign }) => sign !== "-").map(({ text }) => text);
}

/** Whether an update asks for no change of content. */
export function isInert({ chunks }: Instruction): boolean {
  return chunks.every((chunk) => {
    const [old, fresh] = [oldSide(chunk), newSide(chunk)];
    return !chunk.unterminated && !chunk.wasUnterminated && old.length === fresh.length &&
      old.every((line, i) => line === fresh[i]);
  });
}

/** What an add puts in its file. */
export function addedText({ chunks: [chunk] }: Instruction): string {
  return newSide(chunk).join("\n") + (chunk.lines.length === 0 || chunk.unterminated ? "" : "\n");
}

/** The chunk without the empty line that ends its old side, if one does. */
export function withoutFinalBlank(chunk: Chunk): Chunk | undefined {
  const lastOld = chunk.lines.findLastIndex(({ sign }) => sign !== "+");
  const lastNew = chunk.lines.findLastIndex(({ sign }) => sign !== "-");
  if (chunk.lines[lastOld]?.text !== "") return undefined;
  const lines = chunk.lines.flatMap(({ sign, text, number }, i): ChunkLine[] => {
    const isOld = sign !== "+" && i !== lastOld;
    const isNew = sign !== "-" && !(i === lastNew && text === "");
    return isOld || isNew ? [{ sign: isOld && isNew ? " " : isOld ? "-" : "+", text, number }] : [];
  });
  return { ...chunk, lines };
}

/** Whether finding a chunk's new side says anything. Context from one side alone is always there. */
export function leavesTrace(chunk: Chunk): boolean {
  return editGroups(chunk).some(({ added, above, below }) =>
    added.length > 0 || (above.length > 0 && below.length > 0)
  );
}

/** An unbroken run of removed and added lines. */
export interface EditGroup {
  chunk: Chunk;
  /** How many lines of the chunk's old side come before it. */
  offset: number;
  removed: string[];
  added: string[];
  addedLines: ChunkLine[];
  /** The context lines directly above and below it. */
  above: ChunkLine[];
  below: ChunkLine[];
  isFirst: boolean;
  isLast: boolean;
}

export function editGroups(chunk: Chunk): EditGroup[] {
  const groups: EditGroup[] = [];
  let context: ChunkLine[] = [];
  let open: EditGroup | undefined;
  let offset = 0;
  for (const line of chunk.lines) {
    const { sign, text } = line;
    if (sign === " ") {
      open = undefined;
      context.push(line);
    } else {
      if (!open) {
        open = {
          chunk,
          offset,
          removed: [],
          added: [],
          addedLines: [],
          above: context,
          below: [],
          isFirst: groups.length === 0,
          isLast: false,
        };
        context = open.below;
        groups.push(open);
      }
      (sign === "-" ? open.removed : open.added).push(text);
      if (sign === "+") open.addedLines.push(line);
    }
    if (sign !== "+") offset++;
  }
  if (groups.length > 0) groups.at(-1)!.isLast = true;
  return groups;
}
