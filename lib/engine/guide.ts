/** Instructions for an agent's prompt. The tests run its examples. */
export const GUIDE = `# Editing files with hpatch

Read first. Each line comes with its row, LINE:HASH. Copy rows; never guess one.

    hpatch read PATH [START:END]
    hpatch grep [-F -i -w -C N -g GLOB] JS_REGEX [PATH...]

Say \`hpatch read app.py\` prints:

    1:de2a import os
    2:1565 def greet(name):
    3:1e9d     print("hi", name)

Send one script for all files on standard input. All of it is applied, or none.

    hpatch --session /tmp/edits.json <<'END'
    in app.py
    type 1:de2a ""
    type "greet" "welcome"
    type 3:1e9d <<PATCH
        text = f"hi {name}"
        print(text)
    PATCH
    add EOF "welcome('you')\\n"
    new docs/notes.txt
    type "Renamed greet.\\n"
    END

Commands, one a line, no comments, paths unquoted:
- in PATH: choose a file. mv PATH renames it; rm deletes it.
- new PATH, then type VALUE: create a file.
- type TARGET VALUE: replace. "" deletes.
- add TARGET VALUE: insert before the target, or at EOF. End the value with \\n to insert whole lines.

TARGET is one of:
- 12:9f3a, a whole line
- 12:9f3a..15:07be, those lines and all between (type only)
- "text", its first match in the file, also inside longer words; "text" 3, its first 3 matches (type "old" 3 "new")
- 12:9f3a "text" [COUNT], the same, searching from that line

VALUE is a JSON string, or <<PATCH, raw lines, and a line PATCH. Write the indentation, and no LINE:HASH. If a line of the text is PATCH, use <<TEXT ... TEXT and start every line with |.

Every target means the file as it was before the script: do not adjust for earlier commands, target new text, or overlap edits.

Go is formatted. Broken Go, Python, JS and TS are refused.

The report lists current rows around each edit; use them next without rereading, but not their text, which is cut and escaped. With --session, a row or range that you replaced with type, and that no longer matches, can be targeted again (not as an anchor), and means its replacement.

If only stale rows were rejected, you get handles. Send one line, HANDLE NEW_TARGET, for each, and the whole script runs again:

    echo 'C4:545c 3:6a04' | hpatch recover --session /tmp/edits.json

Exit 0: done. 1 or 2: nothing changed; fix what the message says. 3: inspect the named paths. Read any "hpatch: note:" lines. --dry-run previews.

Over MCP the tools are read, grep, edit (the script is its input) and recover, and the session is kept for you.
`;

/** The script language for a tool's description. It does not speak of the command line. */
export const SCRIPT_REFERENCE = String
  .raw`A script has one command a line, for any number of files. All of it is applied, or none.

in PATH: choose a file (no quotes). Then mv PATH renames it, rm deletes it, mode 755 sets its mode.
new PATH, then type VALUE: create a file.
type TARGET VALUE: replace; "" deletes. type ALL VALUE rewrites the file.
before ROW VALUE, after ROW VALUE: insert whole lines.
add TEXT VALUE: insert just before a match. add EOF VALUE appends.
cut LINES or copy LINES, then paste ROW (above it) or paste EOF, in any file, a new one too. paste EOF -1 also dedents.
indent LINES +1: shift by levels; -1 dedents.
each GLOB: the type and add commands below it edit every such file; their targets are TEXT all.

ROW is LINE:HASH as it was printed (12:9f3a). Copy it; never guess one. It stays valid across edits until its own line changes.
LINES is a ROW, or 12:9f3a..15:07be for those lines and all between.
TEXT is "literal", word "name" (whole words only) or /regex/ ($1 in the value), then all or a count unless it matches once. A ROW before it searches from there; a range, only within it.
TARGET is LINES or TEXT.
VALUE is a JSON string, or <<PATCH, raw lines, and a line PATCH. Write the full text with its indentation, and no LINE:HASH. If a line is PATCH, use <<TEXT ... TEXT and start each line with |.

Targets mean the file as it was before the script: do not adjust for earlier commands, target new text, or overlap edits. Go is formatted. Broken Go, Python, JS and TS are refused.

# Change lines
in app.py
type 3:1e9d..4:0c5b <<PATCH
    print(f"hi {name}")
PATCH
# Rename
each *.py
type word "greet" all "welcome"
# Move
in shop.py
cut 20:5d1c..31:0b7e
new cart.py
paste EOF
# Wrap
in run.py
before 7:e2a0 "    try:"
indent 7:e2a0..46:41f3 +1
after 46:41f3 "    finally:\n        close()"
`;

/** The script language, for constrained decoding. */
export const GRAMMAR = String.raw`start: (command? NL)* command?

command: "in " PATH
       | "new " PATH
       | "mv " PATH
       | "rm"
       | "type " (ROW " " | RANGE " " | text)? value
       | "add " (ROW " " | "EOF " | text) value

// One terminal for literals and values, so that a lexer need not look ahead to tell them apart.
text: (ROW " ")? STRING " " (COUNT " ")?
value: STRING | PATCH_BLOCK | TEXT_BLOCK

NL: "\n"
PATH: /[^\r\n]+/
COUNT: /[1-9][0-9]*/
ROW: /[1-9][0-9]*:[0-9a-f]{4}/
RANGE: ROW ".." ROW
STRING: /"([^"\\\x00-\x08\x0a-\x1f]|\\["\\\/bfnrt]|\\u[0-9a-fA-F]{4})*"/

// Any line but PATCH, spelled without lookahead, which decoders lack.
BODY_LINE: /([^P\n][^\n]*|P([^A\n][^\n]*|A([^T\n][^\n]*|T([^C\n][^\n]*|C([^H\n][^\n]*|H[^\n]+)?)?)?)?)?\n/
PATCH_BLOCK: /<<PATCH-?\n/ BODY_LINE* "PATCH"
TEXT_BLOCK: /<<TEXT-?\n(\|[^\n]*\n)*TEXT/
`;
