import type { Command } from "./flags.ts";
import { ROUTE_HELP } from "./route_help.ts";

const MAIN = `hpatch: edit files safely, from an HPATCH/2 script or a *** Begin Patch patch

  hpatch [OPTIONS] [FILE | -]    apply FILE or standard input
  hpatch read PATH [START:END]   print LINE:HASH rows; grep PATTERN searches
  hpatch recover --session FILE  retarget the last rejected script
  hpatch mcp | guide             serve over MCP | explain scripts to an agent

  $ hpatch read hi.txt
  1:2cf2 hello
  $ printf 'in hi.txt\\ntype 1:2cf2 "goodbye"\\n' | hpatch

  --dry-run, --translate   write nothing; print the report, or a patch
  --format git             with --translate: a diff for git apply
  --view VIEW, --json      model, summary, full (diffs) or debug; or JSON
  --root DIR               work in DIR
  --allow-read=PATHS       and --allow-write, --deny-read, --deny-write
  --strict                 refuse relocated, corrected and ambiguous edits
  --[no-]check-syntax      on for scripts, off for patches, by default
  --session FILE           remember replaced rows and a rejected script
  --help, --version

Exit: 0 done, 1 refused and nothing changed, 2 usage, 3 inspect the named paths
`;

const SHARED = "Also --root DIR, --allow-read=PATHS, --deny-read=PATHS and --json.\n";

const READ = `hpatch read PATH [START:END]

Prints each line of a file, or of an inclusive range, as LINE:HASH TEXT.

  $ hpatch read hi.txt 1:20
  1:2cf2 hello

${SHARED}`;

const GREP = `hpatch grep [OPTIONS] PATTERN [PATH...]

Prints matching lines as "PATH":LINE:HASH TEXT. PATTERN is a JavaScript regular
expression. Directories are searched whole, without ignored and binary files.

  $ hpatch grep -w hello
  "hi.txt":1:2cf2 hello

  -e PATTERN        a pattern; can be repeated
  -F                patterns are plain text
  -i, -w            ignore case; match whole words
  -A N, -B N, -C N  lines of context after, before, or both
  -g GLOB           search only such files, or with !GLOB leave them out

${SHARED}`;

export function helpFor(command: Command): string {
  if (command === "route") return ROUTE_HELP;
  return command === "read" ? READ : command === "grep" ? GREP : MAIN;
}
