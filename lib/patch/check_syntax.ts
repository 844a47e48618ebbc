import { type FileChange, netChanges } from "../fs/file_change.ts";
import { Checker } from "../syntax/checker.ts";
import { ParserCrash } from "../syntax/issue.ts";
import { type Language, languageOf } from "../syntax/languages.ts";
import { diff } from "../text/diff.ts";
import { Document } from "../text/document.ts";
import { Spliced } from "../text/splice.ts";
import { decode } from "../text/utf8.ts";
import type { InstructionError } from "./result.ts";

/**
 * Checks each file as the whole patch leaves it, so that one instruction can open what the next
 * one closes. An error belongs to the last instruction that changed the file.
 */
export async function findSyntaxError(
  changes: readonly FileChange[],
): Promise<{ index: number; error: InstructionError } | undefined> {
  const net = netChanges(changes).sort((a, b) => a.instruction! - b.instruction!);
  for (const { before, after, instruction } of net) {
    const language = after && languageOf(after.path);
    const content = after?.bytes && decode(after.bytes);
    if (!language || content === undefined) continue;
    const baseline = Document.from((before?.bytes && decode(before.bytes)) ?? "");
    const oldLanguage = before && languageOf(before.path);
    const problem = await check(language, oldLanguage, baseline, Document.from(content));
    if (problem) {
      return { index: instruction!, error: { kind: "syntax", path: after.path, ...problem } };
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
    const [issue] = checker.issues(new Spliced(baseline.text, splices));
    return issue && { line: final.lineNear(issue.start) + 1, detail: issue.message };
  } catch (error) {
    if (!(error instanceof ParserCrash)) throw error;
    return { detail: error.message };
  }
}
