import type { RunOptions } from "../../change/run_options.ts";
import { isRefused } from "../../doubts/kinds.ts";
import { type FileVersion, netChanges } from "../../fs/file_change.ts";
import type { Checker } from "../../languages/checker.ts";
import { describeUnfinished, openGate } from "../../languages/gate.ts";
import { ParserCrash } from "../../languages/syntax_fault.ts";
import { diff } from "../../text/diff.ts";
import { Document } from "../../text/document.ts";
import { groupBy } from "../../text/lists.ts";
import { Spliced } from "../../text/splice.ts";
import { decode } from "../../text/utf8.ts";
import type { InstructionError } from "../result.ts";
import type { InstructionPlan } from "./plan.ts";

/**
 * Checks each file as the whole patch leaves it, so that one instruction can open what the next
 * one closes. An error belongs to the last instruction that changed the file.
 */
export async function findSyntaxError(
  plans: readonly InstructionPlan[],
  options: RunOptions,
): Promise<{ index: number; error: InstructionError } | undefined> {
  const changes = plans.flatMap(({ change }) => change ?? []);
  const updates = groupBy(
    plans.filter(({ result }) => result.operation.kind === "update"),
    ({ change }) => change?.after?.path,
  );
  const net = netChanges(changes).sort((a, b) => a.instruction! - b.instruction!);
  for (const { before, after, instruction } of net) {
    const final = documentOf(after);
    if (!after || !final) continue;
    const { path } = after;
    const baseline = documentOf(before) ?? new Document("");
    const file = {
      path,
      editedAs: updates.get(path)?.map(({ result }) => result.operation.path) ?? [],
      formerPath: before?.path,
      baseline: baseline.text,
      text: final.text,
    };
    const checker = await openGate(file, options);
    const refuses = isRefused("syntax-broken", options);
    const fault = checker && await firstFault(checker, baseline, final, refuses);
    if (!fault) continue;
    if (refuses) {
      return {
        index: instruction!,
        error: { kind: "doubt", doubt: "syntax-broken", path, ...fault },
      };
    }
    const kind = fault.line ? "syntax-broken" : "syntax-unchecked";
    plans[instruction! - 1].notes.push({ kind, path, line: fault.line, message: fault.detail });
  }
}

async function firstFault(
  checker: Checker,
  baseline: Document,
  final: Document,
  refuses: boolean,
): Promise<{ line?: number; detail: string } | undefined> {
  try {
    const [fault] = await checker.faults(editBetween(baseline, final));
    return fault && { line: final.lineNear(fault.start) + 1, detail: fault.message };
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    return { detail: describeUnfinished(error, refuses) };
  }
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
