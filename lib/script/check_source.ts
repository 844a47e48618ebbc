import { Checker } from "../languages/checker.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import { type Language, languageOf } from "../languages/languages.ts";
import type { Note } from "../text/note.ts";
import type { Spliced } from "../text/splice.ts";
import { blame } from "./blame.ts";
import { correctShifts } from "./correct_shift.ts";
import { correctWrappers } from "./correct_wrapper.ts";
import type { Edit } from "./edit_set.ts";
import type { CommandFault } from "./fault.ts";
import { reviseGo } from "./format_go.ts";
import type { PendingFile } from "./pending_files.ts";
import { revise, type Revision } from "./revision.ts";

interface Checked {
  /** Absent if there are faults. */
  revision?: Revision;
  notes: Note[];
  faults: CommandFault[];
}

/** Corrects, formats and checks the edited text of a source file. */
export async function checkSource(
  file: PendingFile,
  language: Language,
  edited: Spliced<Edit>,
  strict: boolean,
): Promise<Checked> {
  try {
    return await judge(file, language, edited, strict);
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    const command = file.body.mutations.at(-1)?.command ?? file.namedBy!;
    const message = `${error.message} on this file; pass --no-check-syntax to write it unchecked`;
    return {
      notes: [],
      faults: [{ command, path: file.path, reason: "language-syntax", message }],
    };
  }
}

async function judge(
  file: PendingFile,
  language: Language,
  written: Spliced<Edit>,
  strict: boolean,
): Promise<Checked> {
  const { baseline } = file.body;
  const formatted = language === "go" && reviseGo(baseline, written);
  if (formatted) return { revision: formatted, notes: [], faults: [] };

  const checker = await Checker.load(language, {
    text: baseline.text,
    language: file.origin && (file.namedBy ? languageOf(file.origin.path) : language),
  });
  let edited = await correctWrappers(checker, baseline, written) ?? written;
  const syntaxFaults = checker.faults(edited);
  if (syntaxFaults.length > 0) {
    const shifted = language === "python" && correctShifts(checker, baseline, edited);
    if (!shifted) return { notes: [], faults: blame(checker, file, edited, syntaxFaults) };
    edited = shifted;
  }

  const corrected = edited.splices.filter((edit, i) => edit.text !== written.splices[i].text);
  if (strict && corrected.length > 0) {
    const faults = corrected.map(({ mutation }): CommandFault => ({
      command: mutation.command,
      path: file.path,
      reason: "language-syntax",
      message: "the value's indentation needs correcting, which --strict refuses; " +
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
