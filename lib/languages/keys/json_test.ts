import { testKeyCases } from "../../testing/key_edits.ts";

const PRETTY = '{\n\t"a": 1.50,\n\t"b": [1, 2],\n\t"c": {\n\t\t"d": "x"\n\t}\n}\n';
const COMMENTED = '{\n  // about a\n  "a": 1, // one\n  "b": 2 /* two */\n  // the end\n}\n';

// deno-fmt-ignore
testKeyCases("a.json", [
  ["numbers keep their spelling", PRETTY, "set c.d 9007199254740993; set b[1] 2.0", PRETTY.replace('"x"', "9007199254740993").replace("2]", "2.0]")],
  ["an equal value changes nothing", '{"a": "\\u00e9", "b": [ 1 ]}', 'set a "é"; set b [1]', '{"a": "\\u00e9", "b": [ 1 ]}'],
  ["new keys share a new parent", PRETTY, "set e.f 1; set e.g [2]", PRETTY.replace("\t}\n", '\t},\n\t"e": {\n\t\t"f": 1,\n\t\t"g": [2]\n\t}\n')],
  ["appends come in order", PRETTY, "set b[+] 3; set b[+] 4", PRETTY.replace("2]", "2, 3, 4]")],
  ["indexes count the old items", "[0, 1, 2, 3]", "unset [0]; unset [1]; set [2] 9", "[9, 3]"],
  ["the last two go", PRETTY, "unset b; unset c", '{\n\t"a": 1.50\n}\n'],
  ["the only key makes way for a new one", PRETTY, "unset c.d; set c.e 1", PRETTY.replace('"d": "x"', '"e": 1')],
  ["an emptied map closes", PRETTY, "unset c.d", PRETTY.replace('{\n\t\t"d": "x"\n\t}', "{}")],
  ["a new value can be entered", "{}\n", "set a []; set a[+] 1", '{\n  "a": [1]\n}\n'],
  ["an empty file", "", "set a.b true", '{\n  "a": {\n    "b": true\n  }\n}\n'],
  ["null makes way for a parent", '{"a": null}', "set a.b 1", '{"a": {"b": 1}}'],
  ["minified", '{"a":1,"b":{}}', 'set c {"d": [1, 2]}; set b.e 1', '{"a":1,"b":{"e":1},"c":{"d":[1,2]}}'],
  ["padded braces", '{ "a": 1, "b": 2, "c": 3 }', "unset a; unset c; set d 4", '{ "b": 2, "d": 4 }'],
  ["lists are spread where the file's are", '{\n  "a": [\n    1\n  ]\n}', "set b[+] 2", '{\n  "a": [\n    1\n  ],\n  "b": [\n    2\n  ]\n}'],
  ["maps of one line", '[\n  { "a": 1 }\n]', 'set [+] {"a":2}', '[\n  { "a": 1 },\n  { "a": 2 }\n]'],
  ["trailing commas", '{\n  "a": [1,],\n  "b": 2,\n}', "set a[+] 2; set c 3; unset b", '{\n  "a": [1, 2,],\n  "c": 3,\n}'],
  ["commas first", '{ "a": 1\n, "b": 2\n, "c": 3\n}', "unset b", '{ "a": 1\n, "c": 3\n}'],
  ["a comma goes before a comment, and a key below one", COMMENTED, "set c 3", COMMENTED.replace("2 /*", "2, /*").replace("end\n", 'end\n  "c": 3\n')],
  ["only the entry's own line goes", COMMENTED, "unset b", '{\n  // about a\n  "a": 1 // one\n  // the end\n}\n'],
  ["a comment above stays", COMMENTED, "unset a", COMMENTED.replace('  "a": 1, // one\n', "")],
  ["a map of comments", '{\n  // "a": 1\n}', "set b 2", '{\n  // "a": 1\n  "b": 2\n}'],
  ["a missing key lists the others", PRETTY, "unset c.z.y", "refused 0 []: there is no c.z; c has d"],
  ["a missing item", PRETTY, "set b[2] 1", /^refused 0 .*write b\[\+\]$/],
  ["a name in a list", PRETTY, "set b.1 1", /^refused 0 \[2\]: .*as in b\[1\]$/],
  ["a path through a scalar", PRETTY, "set a 1; set c.d.e 1", /^refused 1 \[4\]: c.d is a single value/],
  ["a repeated key", '{\n"a": 1,\n"a": 2, "b": 1}', "set b 2; set a 3", /^refused 1 \[1,2\]: a is repeated/],
  ["a name with dots", '{"editor.tabSize": 4}', "set editor.tabSize 2", /needs quotes: "editor.tabSize"$/],
  ["a set that undoes another", PRETTY, "set c.d 1; set c 2", /^refused 1 .*earlier set c.d/],
  ["a set in what is gone", PRETTY, "unset c; set c.d 2", /^refused 1 .*earlier unset c;/],
  ["a bare word", PRETTY, "set a deno test", /needs double quotes: "deno test"$/],
  ["an equals sign", PRETTY, "set a = 1", /with no = or :$/],
  ["no value", PRETTY, "set a", /a value is missing/],
  ["a value that goes on", PRETTY, "set a {", /write all of it on this line$/],
  ["a value that repeats a key", PRETTY, 'set a {"b":1,"b":2}', /the value repeats a key/],
  ["a broken file", '{\n"a": 1\n"b": 2}', "set a 2", /^refused 0 \[2\]: the file is not JSON: comma expected/],
  ["endless nesting", "[".repeat(100_000), "set a 2", /too deep/],
]);
