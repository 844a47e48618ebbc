// The last step of a listing: its items become text, by one printer for each form.
import { type Form, headerOf } from "../answer/printer.ts";
import { escapeControls } from "../text/escape.ts";
import type { Row } from "./listing.ts";
import type { TextFile } from "./text_file.ts";

/** One line of a listing. */
export type Item =
  /** A line that was read, one that was found or lies near, or the range of an outline's entry. */
  | { kind: "read" | "found" | "entry"; row: Row; file: TextFile; section?: object }
  /** A file that has nothing to show. */
  | { kind: "empty"; row?: undefined; file: TextFile; section?: object }
  /** A file's path, and perhaps its count. */
  | { kind: "path"; row: Row; file?: undefined; section?: undefined };

/** A heading is printed with the item below it, so that no page ends between the two. */
export type ItemPrinter = (item: Item, previous?: Item) => string;

export const PRINTERS: Record<Form, ItemPrinter> = { rows: printRow, tags: printTagged };

/** Items have a `section` if the listing has several, and each starts with a line `in PATH`. */
function printRow(item: Item, previous?: Item): string {
  if (item.kind === "path") return printPath(item.row);
  const heading = item.section === previous?.section
    ? ""
    : `in ${escapeControls(item.file.path)}\n`;
  if (item.kind === "empty") return heading;
  const { path, line, hash, endLine, endHash, text } = item.row;
  switch (item.kind) {
    case "read":
      return `${heading}${line}:${hash} ${text}\n`;
    case "found":
      return `${JSON.stringify(path)}:${line}:${hash} ${text}\n`;
    case "entry":
      return `${heading}${line}:${hash}..${endLine}:${endHash} ${nested(item.row)}\n`;
  }
}

function printTagged(item: Item, previous?: Item): string {
  if (item.kind === "path") return printPath(item.row);
  const header = item.file === previous?.file ? "" : `${headerOf(item.file)}\n`;
  if (item.kind === "empty") return header;
  const { line, endLine, isContext, text } = item.row;
  if (item.kind === "entry") return `${header}${line}..${endLine} ${nested(item.row)}\n`;
  const isGap = header === "" && previous?.row?.line !== line! - 1;
  const separator = item.kind === "read" ? "\t" : isContext ? "-" : ":";
  return `${isGap ? "--\n" : header}${line}${separator}${text}\n`;
}

function printPath({ path, count }: Row): string {
  return `${JSON.stringify(path)}${count === undefined ? "" : `:${count}`}\n`;
}

function nested({ depth = 0, text }: Row): string {
  return "  ".repeat(depth) + text;
}
