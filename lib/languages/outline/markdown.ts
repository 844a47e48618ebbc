import type { Document } from "../../text/document.ts";
import { type Entry, titledEntry } from "./entry.ts";

export const MARKDOWN_EXTENSIONS = [".md", ".markdown", ".mdx"];

export function isMarkdown(path: string): boolean {
  return MARKDOWN_EXTENSIONS.some((end) => path.toLowerCase().endsWith(end));
}

interface Heading {
  line: number;
  level: number;
  title: string;
}

/** A section runs to the last text before the next heading of its own or a higher level. */
export function markdownSections(document: Document): Entry[] {
  const lines = document.lines();
  const entries: Entry[] = [];
  const open: { level: number; entry: Entry }[] = [];
  const closeBefore = (line: number, level: number) => {
    const last = line - 1 - document.emptyLinesFrom(line - 1, -1);
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.entry.last = last;
  };
  for (const { line, level, title } of headings(lines)) {
    closeBefore(line, level);
    const parent = open.at(-1)?.entry;
    const name = parent ? `${parent.name}.${title}` : title;
    const place = { first: line, heading: line, last: line, sharesLine: false };
    const entry = titledEntry({ name, parent, ...place });
    entries.push(entry);
    open.push({ level, entry });
  }
  closeBefore(lines.length, 1);
  return entries;
}

function* headings(lines: readonly string[]): Generator<Heading> {
  /** The first line of the text since the last blank line. */
  let paragraph: number | undefined;
  for (let line = afterFrontMatter(lines); line < lines.length; line++) {
    const text = lines[line];
    const closer = closerOf(text);
    const marks = /^ {0,3}(#{1,6})(?:[ \t]|$)/.exec(text);
    const underline = /^ {0,3}(=+|-+)[ \t]*$/.exec(text);
    if (closer) {
      do line++; while (line < lines.length && !closer.test(lines[line]));
    } else if (marks) {
      const title = text.slice(marks[0].length).trim().replace(/[ \t]#+$/, "").trim();
      yield { line, level: marks[1].length, title };
    } else if (underline && paragraph !== undefined && isProse(lines.slice(paragraph, line))) {
      const level = underline[1].startsWith("=") ? 1 : 2;
      yield { line: paragraph, level, title: lines[paragraph].trim() };
    }
    paragraph = closer || marks || underline || text.trim() === "" ? undefined : paragraph ?? line;
  }
}

/** What ends the code block or the comment that a line opens, if it opens one. */
function closerOf(line: string): RegExp | undefined {
  if (/^ {0,3}<!--/.test(line) && !line.includes("-->")) return /-->/;
  const [, indent, fence] = /^( {0,3}(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?!.*`)|~{3,})/.exec(line) ??
    [];
  return fence ? new RegExp(`^ {0,${indent.length + 3}}${fence}+[ \\t]*$`) : undefined;
}

/** Dashes below a list, a quote, a table or indented code are a rule, and no underline. */
function isProse(paragraph: readonly string[]): boolean {
  return !/^( {4}|\t|<)/.test(paragraph[0]) &&
    !paragraph.some((line) => /^ {0,3}([-*+] |\d+[.)] |[>|])/.test(line));
}

function afterFrontMatter(lines: readonly string[]): number {
  if (lines[0] !== "---" && lines[0] !== "+++") return 0;
  return lines.indexOf(lines[0], 1) + 1;
}
