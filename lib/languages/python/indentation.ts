import type { SyntaxFault } from "../syntax_fault.ts";
import type { Statement } from "./lexer.ts";

/** The statements that each clause can follow at its own indentation. */
const CLAUSE_FOLLOWS = new Map([
  ["elif", ["if", "elif"]],
  ["else", ["if", "elif", "for", "while", "except"]],
  ["except", ["try", "except"]],
  ["finally", ["try", "except", "else"]],
]);

/** The statements that must come next after one that is not complete by itself. */
const CONTINUED_BY = new Map([
  ["try", ["except", "finally"]],
  ["@", ["@", "def", "class"]],
]);

interface Suite {
  indentation: string;
  last?: Statement;
}

/** The indentation errors that CPython refuses and Tree-sitter's grammar forgives. */
export function indentationFaults(statements: readonly Statement[]): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const report = ({ start }: Statement, message: string) =>
    faults.push({ start, end: start + 1, message });
  const checkSequence = (last?: Statement, next?: Statement) => {
    const needed = last && CONTINUED_BY.get(last.keyword);
    if (needed && !needed.includes(next?.keyword ?? "")) {
      report(last, `"${last.keyword}" needs ${needed.join(" or ")} next, at the same indentation`);
    } else if (next && CLAUSE_FOLLOWS.get(next.keyword)?.includes(last?.keyword ?? "") === false) {
      report(next, `"${next.keyword}" does not line up with a statement that it can continue`);
    }
  };

  const suites: Suite[] = [{ indentation: "" }];
  let previous: Statement | undefined;
  for (const statement of statements) {
    const { indentation } = statement;
    const depthUnder = (suite: Suite) => Math.sign(width(indentation) - width(suite.indentation));
    const outer = suites.at(-1)!;
    if (depthUnder(outer) > 0) {
      if (!previous?.endsWithColon) report(statement, "unexpected indentation");
      else if (indentation.length <= outer.indentation.length) report(statement, MIXED_TABS);
      suites.push({ indentation });
    } else {
      if (previous?.endsWithColon) report(statement, "expected an indented block");
      while (depthUnder(suites.at(-1)!) < 0) checkSequence(suites.pop()!.last);
      const suite = suites.at(-1)!;
      if (depthUnder(suite) > 0) {
        report(statement, "this indentation matches no outer level");
        suites.push({ indentation });
      } else if (indentation.length !== suite.indentation.length) report(statement, MIXED_TABS);
    }
    checkSequence(suites.at(-1)!.last, statement);
    previous = suites.at(-1)!.last = statement;
  }
  if (previous?.endsWithColon) report(previous, "expected an indented block after this line");
  for (const suite of suites) checkSequence(suite.last);
  return faults;
}

const MIXED_TABS = "inconsistent use of tabs and spaces in indentation";

function width(indentation: string): number {
  if (!indentation.includes("\t")) return indentation.length;
  return [...indentation].reduce((at, blank) => blank === "\t" ? at - at % 8 + 8 : at + 1, 0);
}
