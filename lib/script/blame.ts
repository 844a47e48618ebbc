import { collapseCascades, MAX_SYNTAX_FAULTS } from "../languages/cascades.ts";
import type { Checker } from "../languages/checker.ts";
import type { SyntaxFault } from "../languages/syntax_fault.ts";
import { Document, type Span } from "../text/document.ts";
import { clip, preview } from "../text/escape.ts";
import { append, cached } from "../text/lists.ts";
import type { Spliced } from "../text/splice.ts";
import type { Header } from "./command.ts";
import type { Edit, Mutation } from "./edit_set.ts";
import type { CommandFault } from "./fault.ts";
import type { PendingFile } from "./pending_files.ts";
import { applyEdits } from "./revision.ts";

const MAX_REPLAYED_COMMANDS = 32;
// Characters to parse in replays. Once it is spent, further errors go to the nearest edit.
const REPLAY_BUDGET = 16_000_000;

interface Location {
  fault: SyntaxFault;
  offset: number;
  valueLine?: number;
}

/** An edit, where its text went, and how far that is from an error. */
interface Suspect {
  mutation: Mutation;
  extent: Span;
  distance: number;
}

/** Turns a file's syntax errors into one fault for each command that is to blame. */
export function blame(
  checker: Checker,
  file: PendingFile,
  edited: Spliced<Edit>,
  faults: SyntaxFault[],
): CommandFault[] {
  const document = new Document(edited.text);
  const replay = new Replay(checker, file.body.baseline, edited.splices);
  const distinct = collapseCascades(checker, edited, faults);
  const blamed = new Map<Header, Location[]>();
  for (const fault of distinct) {
    const [suspect] = replay.narrow(suspectsFor(fault, edited));
    const command = suspect?.mutation.command ?? file.namedBy!;
    const known = blamed.get(command);
    const location = suspect ? locate(fault, suspect, document) : { fault, offset: fault.start };
    // A further error outside a command's own lines is an echo, with nothing new to repair.
    const isEcho = suspect && !sharesLine(location.offset, suspect.extent, document);
    if (known && (isEcho || known.some(({ valueLine }) => valueLine === location.valueLine))) {
      continue;
    }
    append(blamed, command, location);
  }

  const advice = [
    ...distinct.length === MAX_SYNTAX_FAULTS
      ? [`checking stopped after ${MAX_SYNTAX_FAULTS} errors`]
      : [],
    ...checker.language === "go" ? [] : ["if the code is valid as it is, pass --no-check-syntax"],
  ];
  return Array.from(blamed, ([command, locations]): CommandFault => ({
    command,
    path: file.path,
    reason: "language-syntax",
    message: locations.length === 1
      ? messageOf(locations[0].fault)
      : `${locations.length} distinct syntax failures`,
    context: [...locations.flatMap((location) => contextOf(location, document)), ...advice],
    locations: locations.map(({ offset, valueLine }) => {
      const { line, column } = document.position(offset);
      return { generatedLine: line, generatedColumn: column, valueLine };
    }),
  }));
}

/** Each command's edit nearest to the error. Nearest first, and of equals the later command. */
function suspectsFor(fault: SyntaxFault, { splices, extents }: Spliced<Edit>): Suspect[] {
  const nearest = new Map<Mutation, Suspect>();
  for (const [i, { mutation }] of splices.entries()) {
    const extent = extents[i];
    const last = Math.max(extent.start, extent.end - 1);
    const distance = Math.max(0, extent.start - fault.end, fault.start - last);
    if (distance < (nearest.get(mutation)?.distance ?? Infinity)) {
      nearest.set(mutation, { mutation, extent, distance });
    }
  }
  return [...nearest.values()].sort((a, b) =>
    a.distance - b.distance || b.mutation.command.index - a.mutation.command.index
  );
}

/** Applies subsets of the commands to the baseline, to see which of them break it. */
class Replay {
  #verdicts = new Map<string, boolean>();
  #budget = REPLAY_BUDGET;

  constructor(
    private readonly checker: Checker,
    private readonly baseline: Document,
    private readonly edits: readonly Edit[],
  ) {}

  /** Drops the farthest suspects first, until the file would pass without any one of the rest. */
  narrow(suspects: Suspect[]): Suspect[] {
    const isWorthwhile = suspects.length > 1 && suspects.length <= MAX_REPLAYED_COMMANDS;
    if (!isWorthwhile || this.#budget <= 0 || this.#fails([])) return suspects;
    for (let size = Infinity; suspects.length < size;) {
      size = suspects.length;
      for (const suspect of suspects.toReversed()) {
        const others = suspects.filter((other) => other !== suspect);
        if (this.#fails(others)) suspects = others;
      }
    }
    return suspects;
  }

  #fails(suspects: Suspect[]): boolean {
    const key = suspects.map(({ mutation }) => mutation.command.index).sort().join();
    return cached(this.#verdicts, key, () => {
      const chosen = new Set(suspects.map(({ mutation }) => mutation));
      const trial = applyEdits(this.baseline, this.edits.filter((e) => chosen.has(e.mutation)));
      this.#budget -= trial.text.length;
      return this.checker.faults(trial).length > 0;
    });
  }
}

function locate(fault: SyntaxFault, { mutation, extent }: Suspect, document: Document): Location {
  // An error of many lines is shown where it reaches the edit.
  const offset = extent.start < fault.end ? Math.max(fault.start, extent.start) : fault.start;
  const { block, value } = mutation.command;
  const rows = block ? new Document(value).lineCount : 0;
  if (rows === 0) return { fault, offset };
  // Counted from the end, as a line ending can have been supplied before the value.
  const below = document.lineNear(extent.end - 1) - document.lineNear(offset);
  return { fault, offset, valueLine: Math.min(rows, Math.max(1, rows - below)) };
}

function sharesLine(offset: number, { start, end }: Span, document: Document): boolean {
  const line = document.lineNear(offset);
  return document.lineNear(start) <= line && line <= document.lineNear(Math.max(start, end - 1));
}

function messageOf(fault: SyntaxFault): string {
  return clip(fault.message, 200);
}

function contextOf({ fault, offset, valueLine }: Location, document: Document): string[] {
  const { line, column } = document.position(offset);
  const place = `${valueLine ? `value row ${valueLine}, ` : ""}generated line ${line}:${column}`;
  const failing = document.lineNear(offset);
  const shown = [-2, -1, 0, 1, 2].map((step) => failing + step)
    .filter((n) => n >= 0 && n < document.lineCount);
  return [
    `${place}: ${messageOf(fault)}`,
    ...shown.map((n) =>
      n === failing
        ? `> ${n + 1} | ${preview(document.line(n), 200)}`
        : `  ${n + 1} | ${preview(document.line(n))}`
    ),
  ];
}
