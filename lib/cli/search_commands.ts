import type { Listing } from "../search/listing.ts";
import { escapeControls } from "../text/escape.ts";
import { renderNotes } from "../text/note.ts";
import type { Call } from "./call.ts";
import { EXIT, UsageError } from "./exit.ts";

export function outlineCommand(_call: Call): Promise<number> {
  throw new UsageError("this build has no outline");
}

export async function readCommand(call: Call): Promise<number> {
  const { args } = call;
  args.limitOperands(2);
  const [path, range] = args.operands;
  if (!path) throw new UsageError("read needs a PATH");
  const bounds = range === undefined ? [] : /^([1-9]\d*):([1-9]\d*)$/.exec(range)?.slice(1);
  if (!bounds) throw new UsageError("a range is START:END, with line numbers from 1");
  const [start, end] = bounds.map(Number);
  return print(call, await call.openWorkspace().read({ path, start, end }));
}

export async function grepCommand(call: Call): Promise<number> {
  const { args } = call;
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
  return print(call, await call.openWorkspace().grep(query));
}

function print(call: Call, listing: Listing): number {
  const { stdout, stderr } = call.process;
  const { text, notes, error } = listing;
  const isJson = call.args.has("json");
  // Rows are verbatim, except that a file must not get to control a terminal.
  const rows = stdout.isTerminal() ? text.replace(/[^\t\n]+/g, escapeControls) : text;
  const status = call.deliver(isJson ? `${JSON.stringify(listing)}\n` : rows);
  call.write(stderr, renderNotes(notes));
  if (error && !isJson) call.complain(error);
  return error ? EXIT.refused : status;
}
