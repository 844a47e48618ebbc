import { readRows } from "../search/read.ts";
import { RequestError } from "../fs/request_error.ts";
import { escapeControls } from "../text/escape.ts";
import { type Note, renderNotes } from "../text/note.ts";
import type { Arguments } from "./arguments.ts";
import { EXIT, UsageError } from "./exit.ts";
import { deliver, write } from "./streams.ts";

interface Listing {
  text: string;
  notes: Note[];
}

export function readCommand(args: Arguments): Promise<number> {
  args.limitOperands(2);
  const [path, range] = args.operands;
  if (!path) throw new UsageError("read needs a PATH");
  const bounds = range === undefined ? [] : /^([1-9]\d*):([1-9]\d*)$/.exec(range)?.slice(1);
  if (!bounds) throw new UsageError("a range is START:END, with line numbers from 1");
  const [start, end] = bounds.map(Number);
  return print(args, () => ({ text: readRows(path, { start, end }, args.runOptions), notes: [] }));
}

export async function grepCommand(args: Arguments): Promise<number> {
  const paths = [...args.operands];
  const patterns = args.has("regexp") ? args.values("regexp") : paths.splice(0, 1);
  if (patterns.length === 0) throw new UsageError("grep needs a PATTERN");
  const query = {
    patterns,
    paths,
    globs: args.values("glob"),
    fixed: args.has("fixed-strings"),
    ignoreCase: args.has("ignore-case"),
    word: args.has("word-regexp"),
    before: args.count("before-context") ?? args.count("context"),
    after: args.count("after-context") ?? args.count("context"),
  };
  const { grep } = await import("../search/grep.ts");
  return print(args, () => grep(query, args.runOptions));
}

async function print(args: Arguments, list: () => Listing | Promise<Listing>): Promise<number> {
  const asJson = (fields: object) => `${JSON.stringify(fields)}\n`;
  try {
    const { text, notes } = await list();
    const status = deliver(args.has("json") ? asJson({ text, notes }) : harmless(text));
    write(Deno.stderr, renderNotes(notes));
    return status;
  } catch (error) {
    if (!(error instanceof RequestError && args.has("json"))) throw error;
    deliver(asJson({ text: "", notes: [], error: error.message }));
    return EXIT.refused;
  }
}

/** Rows are verbatim, except that a file must not get to control a terminal. */
function harmless(rows: string): string {
  return Deno.stdout.isTerminal() ? rows.replace(/[^\t\n]+/g, escapeControls) : rows;
}
