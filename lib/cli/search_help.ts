const SHARED = `With --agent, a file gets one line "in PATH @TAG", and its lines plain numbers.
Also --max-bytes=N, --encoding=LABEL, --json, --root DIR, --allow-read=PATHS and
--deny-read=PATHS.
`;

const READ = `hpatch read PATH [START:END] [PATH [START:END]]...
hpatch read PATH --symbol NAME [--symbol NAME]...

Prints each line of a file, or of an inclusive range, as LINE:HASH TEXT. 10: reads
to the end, and :40 from the start. --symbol prints one entry of the outline, such
as Cart.total.

  $ hpatch read hi.txt 1:20
  1:2cf2 hello

${SHARED}`;

const OUTLINE = `hpatch outline PATH [START:END] [PATH [START:END]]...

Prints a range for each class, function, method, type or Markdown section, which
an edit can take as its target. START:END keeps the entries that start there.
For a directory it lists the files below, with their top-level entries.

  $ hpatch outline shop.py
  4:5d1c..19:0b7e class Cart:
  7:e2a0..9:41f3   def total(self):

${SHARED}`;

const GREP = `hpatch grep [OPTIONS] PATTERN [PATH...]

Prints matching lines as "PATH":LINE:HASH TEXT. PATTERN is a regular expression.
Directories are searched whole, without binary files and those that git ignores.

  $ hpatch grep -w hello
  "hi.txt":1:2cf2 hello

  -e PATTERN        a pattern; can be repeated
  -F, -i, -w        plain text; any case; whole words
  -U, -v            match across lines; find the lines that do not match
  -A N, -B N, -C N  lines of context after, before, or both
  -m N              at most N matching lines from a file
  -l, -c, --files   only paths with a match; their counts; all paths, no PATTERN
  -g GLOB           search only such files, or with !GLOB leave them out;
                    the same as --include=GLOB and --exclude=GLOB
  -t TYPE, -T TYPE  only files of a type such as py, or none of them
  --no-ignore       search ignored files too

${SHARED}`;

const INIT = `hpatch init claude | codex | gemini | cursor | vscode | agents

Registers "hpatch mcp --agent" in that client's settings in the project. With
agents, it puts the text of "hpatch guide" in AGENTS.md. All else in the file
stays, and "hpatch undo" takes the change back.

  $ hpatch init claude

  --approve   also write the setting that lets the client edit without asking
  --dry-run   write nothing; with --view full, show the change

Also --root DIR, --json and the permission flags.
`;

export const SEARCH_HELP = { read: READ, outline: OUTLINE, grep: GREP, init: INIT };
