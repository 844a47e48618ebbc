import { printParseErrorCode, visit } from "jsonc-parser";
import { fatalFault, type SyntaxFault } from "../syntax_fault.ts";

/** A file that had comments, as a tsconfig.json often has, is read as JSON with comments. */
export function jsonFaults(text: string, baseline: string): SyntaxFault[] {
  const faults = firstFault(text, false);
  return faults.length > 0 && hasComments(baseline) ? jsoncFaults(text) : faults;
}

/** Comments and trailing commas are allowed. */
export function jsoncFaults(text: string): SyntaxFault[] {
  return firstFault(text, true);
}

function firstFault(text: string, isLenient: boolean): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  visit(text, {
    onError(code, offset) {
      if (faults.length > 0) return;
      // "CommaExpected" becomes "comma expected".
      const words = printParseErrorCode(code).replace(/\B(?=[A-Z])/g, " ").toLowerCase();
      faults.push(fatalFault(text, offset, words));
    },
  }, { disallowComments: !isLenient, allowTrailingComma: isLenient, allowEmptyContent: isLenient });
  return faults;
}

function hasComments(text: string): boolean {
  let found = false;
  visit(text, { onComment: () => void (found = true) });
  return found;
}
