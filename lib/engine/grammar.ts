/** The script language, for constrained decoding. */
export const GRAMMAR = String.raw`start: (line? NL)* line?
line: command | COMMENT

command: ("in " | "new " | "mv " | "each ") PATH
       | "rm"
       | "mode " OCTAL
       | "type " (ROW " " | RANGE " " | "ALL " | text)? value
       | "add " (ROW " " | "EOF " | text) value
       | ("before " | "after ") ROW " " value
       | ("cut " | "copy ") (ROW | RANGE)
       | "paste " (ROW | "EOF") (" " SHIFT)?
       | "indent " (ROW | RANGE) " " SHIFT

// One terminal for literals and values, so that a lexer need not look ahead to tell them apart.
text: (ROW " " | RANGE " ")? (STRING | "word " STRING | PATTERN) " " (COUNT " " | "all ")?
value: STRING | PATCH_BLOCK | TEXT_BLOCK

NL: "\n"
PATH: /[^\r\n]+/
COMMENT: /#[^\r\n]*/
COUNT: /[1-9][0-9]*/
SHIFT: /[+-][1-9][0-9]*/
OCTAL: /0?[0-7]{1,3}/
ROW: /[1-9][0-9]*:[0-9a-f]{4}/
RANGE: ROW ".." ROW
STRING: /"([^"\\\x00-\x08\x0a-\x1f]|\\["\\\/bfnrt]|\\u[0-9a-fA-F]{4})*"/
PATTERN: /\/([^\/\\\[\r\n]|\\[^\r\n]|\[([^\]\\\r\n]|\\[^\r\n])*\])+\/i?/

// Any line but PATCH, spelled without lookahead, which decoders lack.
BODY_LINE: /([^P\n][^\n]*|P([^A\n][^\n]*|A([^T\n][^\n]*|T([^C\n][^\n]*|C([^H\n][^\n]*|H[^\n]+)?)?)?)?)?\n/
PATCH_BLOCK: /<<PATCH-?[ \t]*\n/ BODY_LINE* "PATCH"
TEXT_BLOCK: /<<TEXT-?[ \t]*\n(\|[^\n]*\n)*TEXT/
`;
