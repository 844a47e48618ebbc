export interface ChunkLine {
  sign: " " | "-" | "+";
  text: string;
}

export interface Chunk {
  anchor?: string;
  lines: ChunkLine[];
  /** Its header had line numbers, so it must fit one place only. */
  numbered?: boolean;
  endOfFile?: boolean;
  /** Its last added line has no terminator. */
  unterminated?: boolean;
}

export interface Instruction {
  /** From 1. */
  index: number;
  kind: "add" | "delete" | "update";
  path: string;
  destination?: string;
  /** An add has one chunk, of added lines. */
  chunks: Chunk[];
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
    return !chunk.unterminated && old.length === fresh.length &&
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
  const lines = chunk.lines.flatMap(({ sign, text }, i): ChunkLine[] => {
    const isOld = sign !== "+" && i !== lastOld;
    const isNew = sign !== "-" && !(i === lastNew && text === "");
    return isOld || isNew ? [{ sign: isOld && isNew ? " " : isOld ? "-" : "+", text }] : [];
  });
  return { ...chunk, lines };
}

/** An unbroken run of removed and added lines. */
export interface EditGroup {
  chunk: Chunk;
  /** How many lines of the chunk's old side come before it. */
  offset: number;
  removed: string[];
  added: string[];
  /** The context lines directly above and below it. */
  above: string[];
  below: string[];
  isLast: boolean;
}

export function editGroups(chunk: Chunk): EditGroup[] {
  const groups: EditGroup[] = [];
  let context: string[] = [];
  let open: EditGroup | undefined;
  let offset = 0;
  for (const { sign, text } of chunk.lines) {
    if (sign === " ") {
      open = undefined;
      context.push(text);
    } else {
      if (!open) {
        open = { chunk, offset, removed: [], added: [], above: context, below: [], isLast: false };
        context = open.below;
        groups.push(open);
      }
      (sign === "-" ? open.removed : open.added).push(text);
    }
    if (sign !== "+") offset++;
  }
  if (groups.length > 0) groups.at(-1)!.isLast = true;
  return groups;
}
