import { netChanges } from "../fs/file_change.ts";
import type { RunOptions } from "../fs/run_options.ts";
import { Checker } from "../languages/checker.ts";
import { ParserCrash } from "../languages/syntax_fault.ts";
import { type Language, languageOf } from "../languages/languages.ts";
import { diff } from "../text/diff.ts";
import { Document } from "../text/document.ts";
import { Spliced } from "../text/splice.ts";
import { decode } from "../text/utf8.ts";
import type { Plan } from "./plan.ts";
import type { InstructionError } from "./result.ts";

/**
 * Checks each file as the whole patch leaves it, so that one instruction can open what the next
 * one closes. An error belongs to the last instruction that changed the file.
 */
export async function findSyntaxError(
  plans: readonly Plan[],
  options: RunOptions,
): Promise<{ index: number; error: InstructionError } | undefined> {
  if (!(options.checkSyntax ?? options.agent)) return undefined;
  const changes = plans.flatMap(({ change }) => change ?? []);
  const net = netChanges(changes).sort((a, b) => a.instruction! - b.instruction!);
  for (const { before, after, instruction } of net) {
    const language = after && languageOf(after.path);
    const content = after?.bytes && decode(after.bytes);
    if (!language || content === undefined) continue;
    const baseline = Document.from((before?.bytes && decode(before.bytes)) ?? "");
    const oldLanguage = before && languageOf(before.path);
    const fault = await check(language, oldLanguage, baseline, Document.from(content));
    if (fault) {
      return { index: instruction!, error: { kind: "syntax", path: after.path, ...fault } };
    }
  }
}

async function check(
  language: Language,
  oldLanguage: Language | undefined,
  baseline: Document,
  final: Document,
): Promise<{ line?: number; detail: string } | undefined> {
  if (language === oldLanguage && baseline.text === final.text) return undefined;
  const splices = diff(baseline.wholeLines(), final.wholeLines()).map(({ before, after }) => ({
    start: baseline.start(before.start),
    end: baseline.start(before.end),
    text: final.text.slice(final.start(after.start), final.start(after.end)),
  }));
  try {
    const checker = await Checker.load(language, { text: baseline.text, language: oldLanguage });
    const [fault] = checker.faults(new Spliced(baseline.text, splices));
    return fault && { line: final.lineNear(fault.start) + 1, detail: fault.message };
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    return { detail: error.message };
  }
}
