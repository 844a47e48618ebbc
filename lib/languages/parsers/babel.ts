import { parse, type ParseError, type ParserOptions, type ParserPlugin } from "@babel/parser";
import { quote } from "../../text/escape.ts";
import {
  backToCause,
  fatalFault,
  type FindFaults,
  OverBudget,
  type SyntaxFault,
  timeBudgetMs,
} from "../syntax_fault.ts";
import { firstFlowFault } from "./hermes.ts";

const OPTIONS: ParserOptions = {
  errorRecovery: true,
  attachComment: false,
  locations: false,
  // A file can be a module or a script, and the rules of neither are held against it.
  strictMode: false,
  allowAwaitOutsideFunction: true,
  allowNewTargetOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowSuperOutsideMethod: true,
  allowUndeclaredExports: true,
};

const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

/** Babel's codes for what some compiler or setting allows, and for rules beyond the grammar. */
const TOLERATED = new RegExp(
  [
    "OutsideModule$",
    "^UnexpectedUsingDeclaration$",
    "^Strict",
    "^VarRedeclaration$",
    "^Duplicate(Default)?Exports?$",
    "^DuplicateConstructor$",
    "^InvalidPrivateFieldResolution$",
    "^DecoratorExportClass$",
    "^UnsupportedParameterDecorator$",
    "^InlineModuleDeclarationMustUseString$",
  ].join("|"),
);
/** A declaration file has constants with no value, and more that its code files may not have. */
const TOLERATED_IN_TYPESCRIPT =
  /^(DeclarationMissingInitializer|RestTrailingComma|ElementAfterRest)$/;

const DECLARES_FLOW = /^[ \t]*(\/\/|\/?\*).*@(no)?flow\b/m;
const MAX_RESUMPTIONS = 100;

export const javaScriptFaults: FindFaults = (text) =>
  DECLARES_FLOW.test(text) ? resuming(text, firstFlowFault) : babelFaults(text, ["jsx"]);
export const typeScriptFaults: FindFaults = (text) => babelFaults(text, ["typescript"]);
export const tsxFaults: FindFaults = (text) => babelFaults(text, ["typescript", "jsx"]);

function babelFaults(text: string, plugins: ParserPlugin[]): SyntaxFault[] {
  // Babel has dropped `import a from "a" assert { ... }`, which means the same as `with`.
  const source = text.replace(/(["'][ \t]*)assert(?=\s*\{)/g, "$1with  ");
  const meter = workMeter(text);
  return resuming(source, (rest) => {
    const faults = parseOnce(rest, [...plugins, "decorators"], meter);
    if (faults.length === 0 || !/(^|[{(,])[ \t]*@/m.test(rest)) return faults;
    // The older kind of decorator can be any call or member, as in `@a().b`.
    const older = parseOnce(rest, [...plugins, "decorators-legacy"], meter);
    return older.length === 0 || older[0].start > faults[0].start ? older : faults;
  });
}

/**
 * These parsers give up at most errors. To find the later ones, we start them again at the next
 * line that looks like a top-level statement, as it begins with a word and no indentation.
 */
function resuming(text: string, find: (rest: string) => SyntaxFault[]): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const nextStatement = /\n(?=[\w$@])(?!(else|catch|finally|case|default)\b)/g;
  for (let from = 0, round = 1; from < text.length; round++) {
    const found = find(text.slice(from));
    const fatal = found.find((fault) => fault.unreadUntil !== undefined);
    nextStatement.lastIndex = from + (fatal?.end ?? 0);
    const resumes = fatal && round < MAX_RESUMPTIONS && nextStatement.test(text);
    const next = resumes ? nextStatement.lastIndex : text.length;
    for (const fault of found) {
      const moved = { ...fault, start: from + fault.start, end: from + fault.end };
      faults.push(fault === fatal ? { ...backToCause(moved, text), unreadUntil: next } : moved);
    }
    from = next;
  }
  return faults;
}

function parseOnce(text: string, plugins: ParserPlugin[], meter: number): SyntaxFault[] {
  const options: ParserOptions = {
    ...OPTIONS,
    sourceType: /^(import|export)\b/m.test(text) ? "module" : "script",
    plugins: [...plugins, ...PROPOSALS],
    startIndex: meter,
    startColumn: 0,
  };
  const isTolerated = ({ reasonCode }: ParseError) =>
    TOLERATED.test(reasonCode) ||
    (plugins.includes("typescript") && TOLERATED_IN_TYPESCRIPT.test(reasonCode));
  const faultOf = ({ pos, message }: ParseError) =>
    fatalFault(text, pos, reword(message, text.slice(pos, pos + 24)));
  // Babel throws as it backtracks, and recording each stack can take longer than the parse.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const errors = parse(text, options).errors ?? [];
    return errors.filter((error) => !isTolerated(error))
      .map((error) => ({ ...faultOf(error), unreadUntil: undefined }));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return [faultOf(error as ParseError)];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Drops the position, and names the token that starts `rest` if it is the one not expected. */
function reword(message: string, rest: string): string {
  const token = /^([\w$]+|\S)/u.exec(rest)?.[0];
  return message.replace(/\.? \(\d+:\d+\)$/, "").replace('"jsxTagEnd"', '">"')
    .replace(
      /^Unexpected token(?=,|$)/,
      () => `Unexpected ${token ? quote(token) : "end of file"}`,
    );
}

/**
 * Babel backtracks, and each level of `<T>(a = <T>(a = ...` doubles its work. It has no way to be
 * stopped, but it adds its `startIndex` to each position that it visits. So this is a zero that
 * throws once time is up, if it has also been read more often than a slow machine would explain.
 */
function workMeter(text: string): number {
  const deadline = performance.now() + timeBudgetMs(text);
  let usualReads = 20_000 + 5 * text.length;
  const valueOf = () => {
    if (--usualReads < 0 && performance.now() > deadline) throw new OverBudget("time");
    return 0;
  };
  return { valueOf } as unknown as number;
}
