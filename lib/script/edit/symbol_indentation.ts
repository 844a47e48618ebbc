// The indentation that an edit of a symbol takes care of.
import type { FileText } from "../../answer/parts.ts";
import { multiLineStrings } from "../../languages/lookup.ts";
import type { Entry } from "../../languages/outline/entry.ts";
import { headOf } from "../../languages/outline/head.ts";
import { Document, indentationOf } from "../../text/document.ts";
import { isInside } from "../../text/lists.ts";
import { unlessUnparsed } from "../fault.ts";

export function indentationOfSymbol({ document }: FileText, entry: Entry): string {
  return indentationOf(document.line(entry.declarationStart));
}

/**
 * A value that starts in column 1 is shifted to the symbol. Any other is meant as it stands, and so
 * is one in which only a comment starts there.
 */
export function shiftedValue(file: FileText, entry: Entry, value: string): Promise<string> {
  const head = value.slice(0, headOf(file.path, value).end);
  const isIndented = /^[\r\n]*[ \t]|\n[ \t]+$/.test(head);
  return reindented(file.path, value, "", isIndented ? "" : indentationOfSymbol(file, entry));
}

/** Puts `to` in place of `from` at the start of each line, but for empty ones and those of a string's value. */
export async function reindented(
  path: string,
  text: string,
  from: string,
  to: string,
): Promise<string> {
  if (from === to) return text;
  const lines = new Document(text);
  const all = await unlessUnparsed(multiLineStrings(path, text), "its strings are unknown");
  const strings = all.filter(({ isDocstring }) => !isDocstring);
  return lines.wholeLines().map((line, i) => {
    const stays = lines.isBlank(i) || isInside(strings, lines.start(i)) || !line.startsWith(from);
    return stays ? line : to + line.slice(from.length);
  }).join("");
}
