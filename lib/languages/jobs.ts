// Every run of a parser is a job, which `runJob` puts under the deadline of lib/deadline.
import type { Jobs, ResultOf } from "../deadline/deadline.ts";
import type { Span } from "../text/document.ts";
import { lazily } from "../text/lazy.ts";
import { areWrapped, indentationUnit } from "./trees/blocks.ts";
import { colorsOf } from "./trees/colors.ts";
import type { KeyOperation } from "./keys/edit.ts";
import { type KeyedLanguage, loadFormat } from "./keys/formats.ts";
import type { Key } from "./keys/key.ts";
import { type Grammar, profileOf } from "./languages.ts";
import { loadScreen } from "./trees/screen.ts";
import { farFromEdits } from "./trees/skeleton.ts";
import { type Source, withoutLoneCr } from "./source.ts";
import { ParserCrash } from "./syntax_fault.ts";
import type { Parse } from "./trees/syntax_tree.ts";
import { haveShape } from "./trees/token_shape.ts";
import { longStringsIn, namesIn } from "./trees/tokens.ts";
import { loadGrammarFaults } from "./trees/tree_faults.ts";
import { loadParser } from "./trees/tree_sitter.ts";

const keyEditing = lazily(() => import("./keys/edit.ts"));
const keyReading = lazily(() => import("./keys/read.ts"));
const declarations = lazily(() => import("./outline/declarations.ts"));
const runners = lazily(() => import("../deadline/runner.ts"));

/** The job of calling a function with the source's Tree-sitter parser, and the job's arguments. */
function withGrammar<Rest extends unknown[], Result>(
  read: (parse: Parse, source: Source<Grammar>, ...rest: Rest) => Result,
) {
  return async (source: Source<Grammar>, ...rest: Rest) => {
    const parse = await loadParser(source.language);
    return () => read(parse, source, ...rest);
  };
}

export const JOBS = {
  async passesScreen({ language, text }: Source<Grammar>, edits?: readonly Span[]) {
    const passes = await loadScreen(language);
    return () => passes(text, edits);
  },
  async grammarFaults({ language, text }: Source<Grammar>) {
    const find = await loadGrammarFaults(language);
    return () => find(text);
  },
  async exactFaults({ language, text }: Source, baseline: string) {
    const find = await profileOf(language).parser!();
    return () => find(text, baseline);
  },
  async secondOpinion({ language, text }: Source, baseline: string) {
    const find = await profileOf(language).secondOpinion!.parser();
    return () => find(withoutLoneCr(text), baseline);
  },
  async editKeys({ language, text }: Source<KeyedLanguage>, operations: readonly KeyOperation[]) {
    const [{ edit }, format] = [await keyEditing(), await loadFormat(language)];
    return () => edit(format, text, operations);
  },
  async hasKey({ language, text }: Source<KeyedLanguage>, key: Key) {
    const [{ has }, format] = [await keyReading(), await loadFormat(language)];
    return () => has(format, text, key);
  },
  async keyOutline({ language, text }: Source<KeyedLanguage>, maxDepth: number) {
    const [{ outline }, format] = [await keyReading(), await loadFormat(language)];
    return () => outline(format, text, maxDepth);
  },
  async format({ language, text }: Source) {
    const format = await profileOf(language).formatter!();
    return () => format(text);
  },
  async outline(source: Source<Grammar>, wholeFile?: string) {
    return withGrammar((await declarations()).outlineOfCode)(source, wholeFile);
  },
  names: withGrammar(namesIn),
  longStrings: withGrammar(longStringsIn),
  colors: withGrammar(colorsOf),
  farFromEdits: withGrammar(farFromEdits),
  haveShape: withGrammar(haveShape),
  indentationUnit: withGrammar(indentationUnit),
  areWrapped: withGrammar(areWrapped),
} satisfies Jobs;

type JobName = keyof typeof JOBS;

/**
 * A text up to this length is parsed on this thread, which spares an ordinary edit the start of
 * another. Tree-sitter watches the clock itself, and the exact parsers never backtrack. The second
 * opinions do, so that no text is short enough for them.
 */
const SHORT_TEXT = 250_000;

const loadRunner = lazily(async () =>
  new (await runners()).Runner<Jobs>(new URL("parser_worker.ts", import.meta.url))
);

/** Throws a `ParserCrash` if the parser reaches no verdict. */
export async function runJob<Name extends JobName>(
  name: Name,
  ...[{ language, text, signal, parses = 1 }, ...rest]: Parameters<typeof JOBS[Name]>
): Promise<ResultOf<typeof JOBS[Name]>> {
  const args = [{ language, text }, ...rest] as never[];
  const size = text.length * parses;
  try {
    const result = size <= SHORT_TEXT && name !== "secondOpinion"
      ? (await (JOBS as Jobs)[name](...args))()
      : await (await loadRunner()).run(name, args, { size, signal });
    return result as ResultOf<typeof JOBS[Name]>;
  } catch (error) {
    throw error instanceof ParserCrash ? error : new ParserCrash(error);
  }
}
