// The syntax gate, which both dialects call for each file that they change.
//
// `openGate` finds the file's `Profile` in languages.ts, and decides from the options whether the
// file is judged. Its `Checker` turns an edit into the
// `SyntaxFault`s that the edit brought. For JavaScript, TypeScript and Python the checker first
// tries a `Screen` on Tree-sitter's tree, and loads a second opinion only in doubt. A parser that
// reaches no verdict throws a `ParserCrash`. Blame and wording are left to the dialect.
import type { Caution } from "../../doubts/kinds.ts";
import { lazily } from "../../text/lazy.ts";
import type { Checker } from "./checker.ts";
import { type LanguageName, languageNameOf, profileOf } from "../languages.ts";
import { aboveShebang } from "./shebang.ts";

const loadChecker = lazily(() => import("./checker.ts"));

export interface EditedFile {
  /** Where the text ends up. For an edit through a symlink, this is the link's target. */
  path: string;
  /** The paths that it was edited under. A link such as `tool.py` gives `tool` its language. */
  editedAs: readonly string[];
  /** Where it was at the start. Absent for a new file. */
  formerPath?: string;
  baseline: string;
  text: string;
}

/** The checker for a file's edit. Gives nothing if the file is not to be judged. */
export async function openGate(
  file: EditedFile,
  { checkSyntax, signal }: Caution & { signal?: AbortSignal },
): Promise<Checker | undefined> {
  const language = [file.path, ...file.editedAs].map(guardedLanguageOf).find(Boolean) ??
    (aboveShebang(file.baseline, file.text) && "executable");
  if (!language || checkSyntax === false) return undefined;

  const former = file.formerPath === file.path
    ? language
    : guardedLanguageOf(file.formerPath ?? "");
  if (former === language && file.text === file.baseline) return undefined;
  const { Checker } = await loadChecker();
  const baseline = {
    text: file.baseline,
    language: forgives(language, former) ? former : undefined,
  };
  return new Checker(language, baseline, signal);
}

/** What to say when the parser reached no verdict. It is a refusal if an error would have been. */
export function describeUnfinished(crash: Error, isRefusal: boolean): string {
  const advice = isRefusal
    ? "pass --no-check-syntax to write it unchecked"
    : "it is left unchecked, and --no-check-syntax would spare the attempt";
  return `${crash.message} on this file; ${advice}`;
}

function guardedLanguageOf(path: string): LanguageName | undefined {
  const language = languageNameOf(path);
  return language && profileOf(language).guard ? language : undefined;
}

/** Whether the errors that a file had as `former` are excused. Go must parse, to be formatted. */
function forgives(language: LanguageName, former?: LanguageName): boolean {
  if (!former) return false;
  const [now, before] = [profileOf(language), profileOf(former)];
  return now.guard === before.guard && !now.formatter && !before.formatter;
}
