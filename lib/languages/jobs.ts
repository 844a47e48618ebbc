// Every run of a parser on a whole text. `runJob` puts it under the deadline of lib/deadline.
import type { Jobs, ResultOf } from "../deadline/deadline.ts";
import type { Span } from "../text/document.ts";
import { lazily } from "../text/lazy.ts";
import type { KeyOperation } from "./keys/edit.ts";
import { type KeyedLanguage, loadFormat } from "./keys/formats.ts";
import type { Key } from "./keys/key.ts";
import { type Grammar, type LanguageName, profileOf } from "./languages.ts";
import { ParserCrash } from "./syntax_fault.ts";

/** A text to parse, and the signal that ends the attempt. */
export interface Source<Language = LanguageName> {
  language: Language;
  text: string;
  signal?: AbortSignal;
}

const screens = lazily(() => import("./screen.ts"));
const treeFaults = lazily(() => import("./tree_faults.ts"));
const keyEditing = lazily(() => import("./keys/edit.ts"));
const keyReading = lazily(() => import("./keys/read.ts"));
const runners = lazily(() => import("../deadline/runner.ts"));

export const JOBS = {
  async passesScreen({ language, text }: Source<Grammar>, edits?: readonly Span[]) {
    const passes = await (await screens()).loadScreen(language);
    return () => passes(text, edits);
  },
  async grammarFaults({ language, text }: Source<Grammar>) {
    const find = await (await treeFaults()).loadGrammarFaults(language);
    return () => find(text);
  },
  async exactFaults({ language, text }: Source, baseline: string) {
    const find = await profileOf(language).parser!();
    return () => find(text, baseline);
  },
  async secondOpinion({ language, text }: Source, baseline: string) {
    const find = await profileOf(language).secondOpinion!.parser();
    return () => find(text, baseline);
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
  ...[{ language, text, signal }, ...rest]: Parameters<typeof JOBS[Name]>
): Promise<ResultOf<typeof JOBS[Name]>> {
  const args = [{ language, text }, ...rest] as never[];
  try {
    const result = text.length <= SHORT_TEXT && name !== "secondOpinion"
      ? (await (JOBS as Jobs)[name](...args))()
      : await (await loadRunner()).run(name, args, { size: text.length, signal });
    return result as ResultOf<typeof JOBS[Name]>;
  } catch (error) {
    throw error instanceof ParserCrash ? error : new ParserCrash(error);
  }
}
