import type { Checker } from "../languages/checker.ts";
import { lexPython } from "../languages/python_lexer.ts";
import { Document, indentationOf } from "../text/document.ts";
import { partitionPoint } from "../text/lists.ts";
import { Spliced } from "../text/splice.ts";
import { rowsOf } from "./command.ts";
import type { Edit } from "./edit_set.ts";

// Past this many, the values are shifted together or not at all.
const MAX_TRIED_ALONE = 32;

/**
 * Mends a Python file that fails its check, by shifting values to the indentation of the lines
 * that they replace. It shifts as few as it can, since another indentation can be deliberate.
 */
export function correctShifts(
  checker: Checker,
  baseline: Document,
  edited: Spliced<Edit>,
): Spliced<Edit> | undefined {
  const strings = lexPython(edited.text).longStrings;
  const isInString = (offset: number) =>
    strings[partitionPoint(strings.length, (i) => strings[i].end <= offset)]?.start < offset;
  const shifts = new Map<Edit, Edit>();
  for (const [i, edit] of edited.splices.entries()) {
    const text = shift(edit, baseline, (offset) => isInString(edited.extents[i].start + offset));
    if (text !== undefined) shifts.set(edit, { ...edit, text });
  }
  const attempt = (chosen: Set<Edit>) => {
    const edits = edited.splices.map((edit) => chosen.has(edit) ? shifts.get(edit)! : edit);
    const trial = new Spliced(baseline.text, edits);
    return chosen.size > 0 && checker.faults(trial).length === 0 ? trial : undefined;
  };

  const chosen = new Set(shifts.keys());
  let best = attempt(chosen);
  if (shifts.size < 2 || shifts.size > MAX_TRIED_ALONE) return best;
  for (const edit of shifts.keys()) {
    const alone = attempt(new Set([edit]));
    if (alone) return alone;
    chosen.delete(edit);
    const without = attempt(chosen);
    if (without) best = without;
    else chosen.add(edit);
  }
  return best;
}

/** The shifted value, if shifting applies to this edit and does more than undo it. */
function shift(
  edit: Edit,
  baseline: Document,
  isInString: (offset: number) => boolean,
): string | undefined {
  const { op, target } = edit.mutation.command;
  if (op !== "type" || !rowsOf(target)) return undefined;
  const old = baseline.text.slice(edit.start, edit.end);
  const [from, to] = [edit.text, old].map(firstIndentation);
  if (from === undefined || to === undefined || from === to) return undefined;

  const value = new Document(edit.text);
  const text = value.lines().map((line, i) => {
    const stays = line.trim() === "" || isInString(value.start(i));
    return (stays ? line : reindent(line, from, to)) + value.terminator(i);
  }).join("");
  return text === old ? undefined : text;
}

function firstIndentation(text: string): string | undefined {
  const first = new Document(text).lines().find((line) => line.trim() !== "");
  return first && indentationOf(first);
}

function reindent(line: string, from: string, to: string): string {
  if (line.startsWith(from)) return to + line.slice(from.length);
  // The line is shallower than the value's first, and moves by the same amount if it can.
  if (to.startsWith(from)) return to.slice(from.length) + line;
  const surplus = from.length - to.length;
  return from.startsWith(to) && indentationOf(line).length >= surplus ? line.slice(surplus) : line;
}
