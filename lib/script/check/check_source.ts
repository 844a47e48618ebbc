import { describeUnfinished, type Gate } from "../../languages/gate.ts";
import { ParserCrash } from "../../languages/syntax_fault.ts";
import { type Caution, refusingFlag } from "../../doubts/kinds.ts";
import type { Note } from "../../answer/note.ts";
import type { Spliced } from "../../text/splice.ts";
import { blame } from "./blame.ts";
import { correctShifts } from "./correct_shift.ts";
import { correctWrappers } from "./correct_wrapper.ts";
import type { Edit } from "../files/edit_set.ts";
import type { CommandFault } from "../fault.ts";
import { reviseFormatted } from "./format_go.ts";
import type { PendingFile } from "../files/pending_files.ts";
import { revise, type Revision } from "../files/revision.ts";

interface Checked {
  /** Absent if there are faults. */
  revision?: Revision;
  notes: Note[];
  faults: CommandFault[];
}

/** Corrects, formats and checks the edited text of a file that goes through the gate. */
export async function checkSource(
  file: PendingFile,
  gate: Gate,
  edited: Spliced<Edit>,
  caution: Caution,
): Promise<Checked> {
  const isWatched = gate.checker.profile.guard === "watched";
  try {
    return await (isWatched ? watch(file, gate, edited) : check(file, gate, edited, caution));
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    const { path, body } = file;
    const message = describeUnfinished(error, gate);
    if (!gate.refuses) {
      const note: Note = { kind: "syntax-unchecked", path, message };
      return { revision: revise(body.baseline, edited), notes: [note], faults: [] };
    }
    const command = body.mutations.at(-1)?.command ?? file.namedBy!;
    return { notes: [], faults: [{ command, path, reason: "language-syntax", message }] };
  }
}

/** A watched file is never corrected or formatted, and by default its errors are only notes. */
async function watch(
  file: PendingFile,
  { checker, refuses }: Gate,
  edited: Spliced<Edit>,
): Promise<Checked> {
  const found = await checker.faults(edited);
  const faults = found.length === 0 ? [] : await blame(file, { checker, edited, faults: found });
  if (refuses && faults.length > 0) return { notes: [], faults };
  const notes = faults.map(({ command, message, locations }): Note => ({
    kind: "syntax-broken",
    path: file.path,
    line: locations![0].generatedLine,
    message: `command ${command.index} brought a syntax error: ${message}`,
  }));
  return { revision: revise(file.body.baseline, edited), notes, faults: [] };
}

async function check(
  file: PendingFile,
  { checker }: Gate,
  written: Spliced<Edit>,
  caution: Caution,
): Promise<Checked> {
  const { baseline } = file.body;
  const format = await checker.profile.formatter?.();
  const formatted = format && reviseFormatted(format, baseline, written);
  if (formatted) return { revision: formatted, notes: [], faults: [] };

  let edited = await correctWrappers(checker, baseline, written) ?? written;
  const found = await checker.faults(edited);
  if (found.length > 0) {
    const shifted = await correctShifts(baseline, { checker, edited, faults: found });
    if (!shifted) {
      return { notes: [], faults: await blame(file, { checker, edited, faults: found }) };
    }
    edited = shifted;
  }

  const corrected = edited.splices.filter((edit, i) => edit.text !== written.splices[i].text);
  const flag = refusingFlag("indentation-corrected", caution);
  if (flag && corrected.length > 0) {
    const faults = corrected.map(({ mutation }): CommandFault => ({
      command: mutation.command,
      path: file.path,
      reason: "language-syntax",
      message: `the value's indentation needs correcting, which ${flag} refuses; ` +
        "indent it as the surrounding code is",
    }));
    return { notes: [], faults };
  }
  const notes = corrected.map(({ mutation, start }): Note => ({
    kind: "indentation-corrected",
    path: file.path,
    line: baseline.lineAt(start) + 1,
    message: `the indentation of command ${mutation.command.index}'s value was corrected`,
  }));
  return { revision: revise(baseline, edited), notes, faults: [] };
}
