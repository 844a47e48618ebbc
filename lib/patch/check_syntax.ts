import { type FileVersion, netChanges } from "../fs/file_change.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { describeUnfinished, openGate } from "../languages/gate.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import { diff } from "../text/diff.ts";
import { Document } from "../text/document.ts";
import { groupBy } from "../text/lists.ts";
import type { Note } from "../text/note.ts";
import { Spliced } from "../text/splice.ts";
import { decode } from "../text/utf8.ts";
import type { Plan } from "./plan.ts";
import type { InstructionError } from "./result.ts";

/** Each `index` is that of the last instruction that changed the file. */
interface Findings {
  broken?: { index: number; error: InstructionError };
  notes: { index: number; note: Note }[];
}

/**
 * Checks each file as the whole patch leaves it, so that one instruction can open what the next
 * one closes. It stops at the first file that is refused.
 */
export async function checkSyntax(plans: readonly Plan[], options: RunOptions): Promise<Findings> {
  const notes: Findings["notes"] = [];
  const changes = plans.flatMap(({ change }) => change ?? []);
  const updates = groupBy(
    plans.filter(({ result }) => result.operation.kind === "update"),
    ({ change }) => change?.after?.path,
  );
  const net = netChanges(changes).sort((a, b) => a.instruction! - b.instruction!);
  for (const { before, after, instruction } of net) {
    const final = documentOf(after);
    if (!after || !final) continue;
    const [{ path }, index] = [after, instruction!];
    const baseline = documentOf(before) ?? new Document("");
    const file = {
      path,
      editedAs: updates.get(path)?.map(({ result }) => result.operation.path) ?? [],
      formerPath: before?.path,
      baseline: baseline.text,
      text: final.text,
    };
    const gate = await openGate(file, options, { unasked: false });
    if (!gate) continue;
    const refusal = (detail: string, line?: number): Findings => (
      { broken: { index, error: { kind: "syntax", path, line, detail, flag: gate.flag } }, notes }
    );
    try {
      const [fault] = await gate.checker.faults(editBetween(baseline, final));
      if (fault) return refusal(fault.message, final.lineNear(fault.start) + 1);
    } catch (error) {
      if (!(error instanceof ParserCrash)) throw error;
      const message = describeUnfinished(error);
      if (gate.checker.profile.guard === "checked") return refusal(message);
      notes.push({ index, note: { kind: "syntax-unchecked", path, message } });
    }
  }
  return { notes };
}

function documentOf(version?: FileVersion): Document | undefined {
  const content = version?.bytes && decode(version.bytes);
  return content === undefined ? undefined : Document.from(content);
}

function editBetween(baseline: Document, final: Document): Spliced {
  const splices = diff(baseline.wholeLines(), final.wholeLines()).map(({ before, after }) => ({
    start: baseline.start(before.start),
    end: baseline.start(before.end),
    text: final.text.slice(final.start(after.start), final.start(after.end)),
  }));
  return new Spliced(baseline.text, splices);
}
