import type { Command } from "./commands.ts";
import { ROUTE_HELP } from "./route_help.ts";
import { SEARCH_HELP } from "./search_help.ts";

const MAIN = `hpatch: edit files safely, from an HPATCH/2 script, a patch or a unified diff

  hpatch [OPTIONS] [FILE | -]    apply FILE or standard input
  hpatch read | outline | grep   show lines to aim at; each has its own --help
  hpatch log | undo | redo       list edits, and take them back
  hpatch init | mcp | route      give hpatch to an agent; guide explains scripts
  hpatch recover | confirm       with --session: retarget; confirm a translation

  $ hpatch read hi.txt
  1:2cf2 hello
  $ printf 'in hi.txt\\ntype 1:2cf2 "goodbye"\\n' | hpatch

  --dry-run, --translate   write nothing; print the report, or a patch
  --format git             with --translate: a diff for git apply
  --view VIEW, --json      model, summary, full (diffs) or debug; or JSON
  --agent                  short answers for a model: a tag and plain numbers
  --accept=KINDS, --strict let named doubts through; refuse adjustments too
  --no-check-syntax        neither check nor format the files that are edited
  --root DIR, --allow-read=PATHS, --allow-write, --deny-read, --deny-write
  --session FILE, --max-bytes N, --encoding LABEL, --in-place, --fsync
  --no-history, --help, --version; HPATCH_OPTIONS holds default options

Exit: 0 done, 1 refused and nothing changed, 2 usage, 3 inspect the named paths
`;

const HISTORY = `hpatch log | undo [N] | redo [N]

log lists the latest edits that were made in this directory. undo takes back the
latest one that stands, or edit N, and redo takes back an undo. If a path has
changed since, they name it and change nothing. log --clear erases the history
of all directories.

  $ hpatch undo
  Undid edit 1:
  M hi.txt

Also --dry-run, --view VIEW, --json, --root DIR and the permission flags.
`;

const PAGES: Partial<Record<Command, string>> = {
  ...SEARCH_HELP,
  route: ROUTE_HELP,
  log: HISTORY,
  undo: HISTORY,
  redo: HISTORY,
};

export function helpFor(command: Command): string {
  return PAGES[command] ?? MAIN;
}
