import { parse, type ParseError, type ParserOptions, type ParserPlugin } from "@babel/parser";
import { quote } from "../../text/escape.ts";
import { backToCause, fatalFault, type FindFaults, type SyntaxFault } from "../syntax_fault.ts";
import { firstFlowFault } from "./hermes.ts";

const OPTIONS: ParserOptions = {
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
  return resuming(source, (rest) => {
    const fault = firstFault(rest, [...plugins, "decorators"]);
    if (!fault || !/(^|[{(,])[ \t]*@/m.test(rest)) return fault;
    // The older kind of decorator can be any call or member, as in `@a().b`.
    const older = firstFault(rest, [...plugins, "decorators-legacy"]);
    return !older || older.start > fault.start ? older : fault;
  });
}

/**
 * These parsers give up at their first error. To find the later ones, we start them again at the
 * next line that looks like a top-level statement, as it begins with a word and no indentation.
 */
function resuming(
  text: string,
  findFirst: (rest: string) => SyntaxFault | undefined,
): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const nextStatement = /\n(?=[\w$@])(?!(else|catch|finally|case|default)\b)/g;
  for (let from = 0; from < text.length;) {
    const found = findFirst(text.slice(from));
    if (!found) break;
    const fault = { ...found, start: from + found.start, end: from + found.end };
    nextStatement.lastIndex = fault.start;
    const resumes = faults.length < MAX_RESUMPTIONS && fault.end < text.length &&
      nextStatement.test(text);
    from = resumes ? nextStatement.lastIndex : text.length;
    faults.push({ ...backToCause(fault, text), unreadUntil: from });
  }
  return faults;
}

function firstFault(text: string, plugins: ParserPlugin[]): SyntaxFault | undefined {
  const options: ParserOptions = {
    ...OPTIONS,
    sourceType: /^(import|export)\b/m.test(text) ? "module" : "script",
    plugins: [...plugins, ...PROPOSALS],
  };
  const counts = ({ reasonCode }: ParseError) =>
    !TOLERATED.test(reasonCode) &&
    !(plugins.includes("typescript") && TOLERATED_IN_TYPESCRIPT.test(reasonCode));
  const recovered = errorsOf(text, { ...options, errorRecovery: true });
  // An error that stops Babel makes it forget those that it had recovered from, so we ask again.
  const earliest = recovered.hasStopped ? errorsOf(text, options).errors : [];
  const error = [...earliest, ...recovered.errors].find(counts);
  return error &&
    fatalFault(text, error.pos, reword(error.message, text.slice(error.pos, error.pos + 24)));
}

function errorsOf(
  text: string,
  options: ParserOptions,
): { errors: ParseError[]; hasStopped: boolean } {
  // Babel throws as it backtracks, and recording each stack can take longer than the parse.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return { errors: parse(text, options).errors ?? [], hasStopped: false };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { errors: [error as ParseError], hasStopped: true };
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
