import { Document, indentationOf } from "../text/document.ts";
import type { Spliced } from "../text/splice.ts";
import type { Checker } from "./checker.ts";
import type { SyntaxFault } from "./syntax_fault.ts";
import type { Language } from "./languages.ts";

export const MAX_SYNTAX_FAULTS = 100;

// Characters to parse again, in all. Past that, the errors in hand are taken as they are.
const REPARSE_BUDGET = 4_000_000;

/**
 * One error for each line that needs repair. A later error that goes away when the lines before it
 * are blanked was only their echo. Blanking also shows the errors that Go's parser skipped over.
 */
export function collapseCascades(
  checker: Checker,
  edited: Spliced,
  all: SyntaxFault[],
): SyntaxFault[] {
  const document = new Document(edited.text);
  const distinct: SyntaxFault[] = [];
  let { text } = edited;
  let budget = REPARSE_BUDGET;
  for (let rest = all; rest.length > 0 && distinct.length < MAX_SYNTAX_FAULTS;) {
    distinct.push(rest[0]);
    const line = document.lineNear(rest[0].start);
    const [start, end] = [document.start(line), document.contentEnd(line)];
    const isBelow = (fault: SyntaxFault) => document.lineNear(fault.start) > line;
    // Tree-sitter can object to a stand-in far from it, so a new error must be at a later edit.
    const nextEdit = edited.extents.find((extent) => extent.start > end)?.start ?? Infinity;
    const isAtLaterEdit = (fault: SyntaxFault) => fault.end > nextEdit && edited.touches(fault);
    const isNews = (fault: SyntaxFault) =>
      isBelow(fault) && (checker.language === "go" || isAtLaterEdit(fault) ||
        all.some((first) => first.start <= fault.end && fault.start <= first.end));
    rest = rest.filter(isBelow);
    if (budget <= 0) continue;

    const trials = standIns(document.line(line), checker.language).map((standIn) => {
      const trial = text.slice(0, start) + standIn.padEnd(end - start) + text.slice(end);
      budget -= trial.length;
      const faults = checker.faults(edited, trial);
      const mends = faults.every((fault) => document.lineNear(fault.start) !== line);
      return { text: trial, mends, rest: faults.filter(isNews) };
    });
    // After a stand-in that is an error itself, a parser can skip far ahead, over real errors.
    const mending = trials.filter(({ mends }) => mends);
    const choices = mending.length > 0 ? mending : trials;
    const reach = (trial: { rest: SyntaxFault[] }) => trial.rest[0]?.start ?? Infinity;
    ({ text, rest } = choices.reduce((best, trial) => reach(trial) > reach(best) ? trial : best));
  }
  return distinct;
}

/** Ways to blank a line. A line that opens a block needs a stand-in that opens one too. */
function standIns(line: string, language: Language): string[] {
  const indentation = indentationOf(line);
  const brackets = unpairedBrackets(line);
  const ways = language === "python" ? ["0", "if 0:"] : [];
  if (brackets) ways.push(brackets, `f${brackets}`);
  if (language !== "python" && line.trimEnd().endsWith("{")) {
    const opener = language === "go" ? "func _(){" : "f(){";
    ways.push(...line.trimStart().startsWith("}") ? ["};{"] : ["{", opener]);
  }
  const fitting = ways.map((way) => indentation + way).filter((way) => way.length <= line.length);
  return ["", ...new Set(fitting)];
}

function unpairedBrackets(line: string): string {
  const unpaired: string[] = [];
  for (const [bracket] of line.matchAll(/[()[\]{}]/g)) {
    if (["()", "[]", "{}"].includes(unpaired.at(-1) + bracket)) unpaired.pop();
    else unpaired.push(bracket);
  }
  return unpaired.join("");
}
