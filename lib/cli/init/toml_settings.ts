// The parser gives no positions. So this tries each likely edit, and keeps the first after which
// the file means what it did, but for the one setting.
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { RequestError } from "../../fs/request_error.ts";
import { tomlFaults } from "../../languages/parsers/toml.ts";
import { Document, endsLine } from "../../text/document.ts";
import { compare, type Setting, written } from "./clients.ts";

type Table = Record<string, unknown>;

export function withTomlSetting(text: string, setting: Setting): string {
  const { file, keys } = setting;
  const [fault] = tomlFaults(text);
  if (fault) {
    const { line, column } = new Document(text).position(fault.start);
    throw new RequestError(`${file}:${line}:${column} is not TOML: ${fault.message}`);
  }
  const expected = meaningOf(text);
  const { present, wanted } = compare(setting, expected);
  if (wanted === present) return text;
  keys.slice(0, -1).reduce((table, key) => (table[key] ??= {}) as Table, expected)[keys.at(-1)!] =
    wanted;

  const edits = present === undefined
    ? additions(text, keys, wanted)
    : changes(text, present, wanted);
  for (const edited of edits) {
    if (tomlFaults(edited).length === 0 && isDeepStrictEqual(meaningOf(edited), expected)) {
      return edited;
    }
  }
  throw new RequestError(
    `${file} has no [${keys.slice(0, -1).join(".")}] table that can be added to; ` +
      "give each server a table of its own, and try again",
  );
}

/** Plain data, whatever the parser's own classes. */
function meaningOf(text: string): Table {
  return structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
}

/** A line at the end of the setting's table, or a new table at the end of the file. */
function* additions(text: string, keys: readonly string[], value: unknown): Generator<string> {
  const newline = new Document(text).endingAt(0);
  const assignment = `${keys.at(-1)} = ${written(value)}${newline}`;
  const lines = new Document(text && !endsLine(text) ? text + newline : text).wholeLines();
  const header = `[${keys.slice(0, -1).join(".")}]`;
  const first = lines.findIndex((line) => line.replace(/[\s"']/g, "").startsWith(header));
  if (first < 0) {
    yield [...lines, lines.at(-1)?.trim() ? newline : "", header, newline, assignment].join("");
    return;
  }
  const next = lines.findIndex((line, i) => i > first && /^\s*\[/.test(line));
  for (let last = (next < 0 ? lines.length : next) - 1; last >= first; last--) {
    if (!/^\s*(#|$)/.test(lines[last])) yield lines.toSpliced(last + 1, 0, assignment).join("");
  }
}

/** Each string that could be the present value replaced, or if that is a list, its last one added to. */
function* changes(text: string, present: unknown, wanted: unknown): Generator<string> {
  const isList = Array.isArray(present) && Array.isArray(wanted);
  for (const { 0: string, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g)) {
    const replacement = isList ? `${string}, ${written(wanted.at(-1))}` : written(wanted);
    yield text.slice(0, index) + replacement + text.slice(index + string.length);
  }
}
