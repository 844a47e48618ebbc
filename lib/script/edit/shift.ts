// Moves whole lines by levels of indentation, for `indent` and `paste`.
import { quoted } from "../../answer/parts.ts";
import { languageNameOf } from "../../languages/languages.ts";
import { multiLineStrings } from "../../languages/lookup.ts";
import { type Document, indentationOf, type Span } from "../../text/document.ts";
import { counted } from "../../text/escape.ts";
import { MAX_FILE_BYTES } from "../../text/limits.ts";
import { isInside } from "../../text/lists.ts";
import { refuse, unlessUnparsed } from "../fault.ts";
import { refuseTooMuchText } from "../files/budget.ts";
import type { PendingFile } from "../files/pending_files.ts";

/** How one baseline is indented. */
class Layout {
  #unit?: { value: string | undefined };

  constructor(readonly baseline: Document, private readonly strings: readonly Span[]) {}

  get unit(): string | undefined {
    const all = { start: 0, end: this.baseline.lineCount };
    return (this.#unit ??= { value: this.unitIn(all) }).value;
  }

  /** A blank line has no indentation, and the blanks within a string are part of its value. */
  stays(line: number): boolean {
    const { baseline, strings } = this;
    return isInside(strings, baseline.start(line)) || /^[ \t]*$/.test(baseline.line(line));
  }

  /** A tab if most indented lines start with one, or else the commonest step of blanks. */
  unitIn(lines: Span): string | undefined {
    // A step after `{` or `:` is a level for sure. Another one may only line up a continuation.
    const [sure, possible] = [new Map<number, number>(), new Map<number, number>()];
    let tabLead = 0;
    let above: string | undefined;
    for (let line = lines.start; line < lines.end; line++) {
      const text = this.baseline.line(line);
      if (this.stays(line) || isInStarredComment(text)) continue;
      tabLead += text[0] === "\t" ? 1 : text[0] === " " ? -1 : 0;
      const step = indentationOf(text).length - indentationOf(above ?? text).length;
      const steps = above && "{:".includes(above.trimEnd().at(-1)!) ? sure : possible;
      if (step > 0 && text[0] === " ") steps.set(step, (steps.get(step) ?? 0) + 1);
      above = text;
    }
    if (tabLead > 0) return "\t";
    const [commonest] = [...sure.size > 0 ? sure : possible]
      .sort(([step, count], [other, rival]) => rival - count || step - other);
    return commonest && " ".repeat(commonest[0]);
  }
}

/** The stars of a block comment stand one blank in, which is no level. */
function isInStarredComment(line: string): boolean {
  return /^\t*(?: {2})* \*/.test(line);
}

const LAYOUTS = new WeakMap<Document, Layout>();

async function layoutOf(file: PendingFile): Promise<Layout> {
  const { baseline } = file.body;
  if (!LAYOUTS.has(baseline)) LAYOUTS.set(baseline, new Layout(baseline, await stringsOf(file)));
  return LAYOUTS.get(baseline)!;
}

async function stringsOf({ path, referent, origin, body }: PendingFile): Promise<Span[]> {
  const known = [referent?.path, origin?.path, path].find((path) => path && languageNameOf(path));
  if (!known || body.baseline.text === "") return [];
  const finding = multiLineStrings(known, body.baseline.text);
  return await unlessUnparsed(finding, "the file's strings are unknown; use type for these lines");
}

/** Lines of `source`, each with its terminator, shifted for their place in `destination`. */
export async function shiftLines(
  source: PendingFile,
  span: Span,
  levels: number,
  destination: PendingFile,
): Promise<string> {
  const layout = await layoutOf(source);
  const { baseline } = layout;
  const lines = { start: baseline.lineAt(span.start), end: baseline.lineAt(span.end - 1) + 1 };
  // Lines lose the levels that they had, and gain those of the place where they go.
  const unit = (levels < 0 ? layout : await layoutOf(destination)).unit ?? layout.unitIn(lines) ??
    layout.unit ?? soleUnit(layout, lines) ?? customaryUnit(destination.path);
  if (Math.abs(levels) * unit.length * (lines.end - lines.start) > MAX_FILE_BYTES) {
    refuseTooMuchText();
  }
  const blanks = unit.repeat(Math.abs(levels));
  let shifted = "";
  for (let line = lines.start; line < lines.end; line++) {
    const text = baseline.textOf(line);
    if (layout.stays(line)) shifted += text;
    else if (levels > 0) shifted += blanks + text;
    else if (text.startsWith(blanks)) shifted += text.slice(blanks.length);
    else {
      const size = unit === "\t" ? "a tab" : counted(unit.length, "blank");
      const cause = `line ${line + 1} of ${source.path} cannot lose ${counted(-levels, "level")}`;
      // Rows in the context would be taken for those of the active file.
      const context = source === destination ? [quoted(source.body.file, line)] : [];
      refuse("other", `${cause} of ${size}; shift by less, or leave that line out`, { context });
    }
  }
  return shifted;
}

/** In a file that never steps in, whatever indentation the lines have is one level. */
function soleUnit({ baseline }: Layout, lines: Span): string | undefined {
  return indentationOf(baseline.line(lines.start)) || undefined;
}

function customaryUnit(path: string): string {
  return /(\.go|\.mk|makefile)$/i.test(path) ? "\t" : "    ";
}
