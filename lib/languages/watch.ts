// Which errors count against the edit of a watched file. No second opinion stands behind these
// parsers, so whatever may be a template, a fixture or a gap in the grammar is let through.
import { describeImbalance, findImbalance } from "../doubts/brackets.ts";
import type { Spliced } from "../text/splice.ts";
import { follow, Places, reachOf, withoutInherited } from "./inherited.ts";
import { type LanguageName, profileOf } from "./languages.ts";
import type { SyntaxFault } from "./syntax_fault.ts";

const TEMPLATE_MARK = /\{\{|\{%|<%/;

/** Objective-C shares the extension ".h", and we have no grammar for it. */
const OBJECTIVE_C_MARK = /^[ \t]*(#import|@(interface|protocol|class|implementation))\b/m;

/** A directive, or a name with capitals where C has no place for one: `API int f(void) PURE;`. */
const MACRO_MARK =
  /^[ \t]*(#|(\w+[ \t]+){0,2}\w*[A-Z]{3}\w*([ \t]*[(\r\n]|[ \t]+\w))|\)[ \t]+[A-Z_]{4}/m;

/** Of the errors in the edited text, those that the edit brought. `old` are the baseline's. */
export function broughtFaults(
  language: LanguageName,
  baseline: string,
  edited: Spliced,
  { faults, old }: { faults: SyntaxFault[]; old: SyntaxFault[] },
): SyntaxFault[] {
  const isCFamily = language === "c" || language === "cpp";
  if (isCFamily && OBJECTIVE_C_MARK.test(edited.text)) return [];
  // A file that parsed has nothing to excuse.
  if (old.length === 0 && baseline.trim() !== "") return faults;
  const { parser, extensions } = profileOf(language);
  if (parser && TEMPLATE_MARK.test(baseline)) return [];

  // The lines of an old error may be rewritten freely.
  const oldLines = new Places(old.map((fault) => follow(reachOf(fault, baseline), edited)));
  const brought = withoutInherited(faults, old, edited)
    .filter((fault) => !oldLines.contains(fault) && !(isCFamily && isAtMacro(fault, edited.text)));
  if (brought.length > 0 || parser) return brought;

  // An error that was excused can cover a real one. Brackets can be counted all the same.
  const imbalance = findImbalance(`file${extensions[0]}`, baseline, edited.text);
  if (!imbalance) return [];
  const { start } = faults.find((fault) => edited.touches(fault)) ?? faults[0];
  const at = Math.min(
    Math.max(start, edited.extents[0]?.start ?? 0),
    edited.extents.at(-1)?.end ?? start,
  );
  return [{ start: at, end: at, message: `the edit leaves ${describeImbalance(imbalance)}` }];
}

/** The grammars of C and C++ cannot expand macros. This looks at an error's line and the one above. */
function isAtMacro({ start }: SyntaxFault, text: string): boolean {
  const before = text.slice(Math.max(0, start - 200), start).split("\n").slice(-2).join("\n");
  const [rest] = text.slice(start, start + 200).split("\n", 1);
  return MACRO_MARK.test(`${before}${rest}\n`);
}
