// What an agent is told. The tests run every example, on a file app.py of three lines.
export { GRAMMAR } from "./grammar.ts";

/** The script language for a tool's description. It does not speak of the command line. */
export const SCRIPT_REFERENCE = String
  .raw`A script has one command a line, for any number of files. All of it is applied, or none.

- in PATH (unquoted) chooses a file. Then: mv PATH, rm, mode 755, or edits.
- new PATH, then type VALUE, paste EOF or both: create a file.
- type LINES VALUE, type TEXT VALUE, type ALL VALUE: replace. "" deletes.
- before ROW VALUE, after ROW VALUE: insert lines. add EOF VALUE appends.
- cut LINES or copy LINES, then paste ROW (above it) or paste EOF, in any file. paste EOF -1 also dedents.
- indent LINES +1 (or -1): shift by levels.
- each GLOB: the type commands below it, with TEXT all, edit every such file.

ROW is LINE:HASH. Copy it; never guess one.
LINES is a ROW, or a range ROW..ROW.
TEXT is "literal", word "name" or /regex/ ($1 in the value). Unless it matches once, put all after it, or a ROW before it (first match from there). A range before it bounds the search.
VALUE is a JSON string, or <<PATCH, raw lines, and a line PATCH. Write it in full, indented, without LINE:HASH. If it has a line PATCH, use <<TEXT ... TEXT and start each line with |.

Targets mean the file as it was before the script: do not adjust for earlier commands, target new text, or overlap edits. Go is formatted. Broken Go, Python, JS and TS are refused.

Four scripts:

    # Change lines
    in app.py
    type 2:ecb8..3:691c <<PATCH
        print("hi", name)
    PATCH

    # Rename
    each *.py
    type word "greet" all "welcome"

    # Move
    in app.py
    cut 1:1565..3:691c
    new util.py
    type "import os\n\n\n"
    paste EOF

    # Wrap
    in app.py
    before 2:ecb8 "    try:"
    indent 2:ecb8..3:691c +1
    after 3:691c "    finally:\n        close()"
`;

/** Instructions for an agent that runs the command. */
export const GUIDE = `# Editing files with hpatch

## 1. Find the lines, without reading whole files

    hpatch outline PATH...            the range of each function, class or section
    hpatch read PATH --symbol NAME    one of them
    hpatch read PATH [START:END]
    hpatch grep [-w -i -F -l -C N -g GLOB] REGEX [PATH...]

Each line comes with its row, LINE:HASH. \`hpatch read app.py --symbol greet\` prints:

    1:1565 def greet(name):
    2:ecb8     text = f"hi {name}"
    3:691c     print(text)

hpatch remembers what it printed. A row stays valid across edits, even when its line moves, until that line itself changes. So do not reread between edits.

## 2. Send one script for the whole change

    hpatch --agent <<'END'
    in app.py
    type 2:ecb8 "hi" "hello"
    END

Never retype code to rename, move or indent it. ${SCRIPT_REFERENCE}
## 3. Check the result

Exit 0: done. Each "refs" line of the report heads fresh rows around an edit; use them, but not their text, which is cut and escaped. Read any "hpatch: note:" lines.
Exit 1 or 2: nothing changed. The message says what to write instead, and shows current rows.
Exit 3: inspect the paths that it names.

\`hpatch undo\` takes back the last edit, and \`hpatch --dry-run\` tries a script without writing.
`;
