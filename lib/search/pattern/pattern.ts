// Patterns that cannot hang. syntax.ts reads one into a tree, program.ts makes steps of that, and
// the `Machine` runs them. Where shortcuts.ts can prove that `RegExp` is quick, it runs instead.
import type { Span } from "../../text/document.ts";
import { partitionPoint } from "../../text/lists.ts";
import { Machine } from "./machine.ts";
import { compileProgram } from "./program.ts";
import { clueOf, nativeForm, openingOf, plainTextOf, trimmed } from "./shortcuts.ts";
import { type Node, parsePattern, type Syntax } from "./syntax.ts";

/** How patterns are read. */
export interface PatternOptions {
  /** The patterns are plain text. */
  fixed?: boolean;
  /** Letter case does not count. */
  ignoreCase?: boolean;
  /** A match must not have a letter, digit or underscore next to it. */
  word?: boolean;
  /** A match can run across lines. */
  multiline?: boolean;
}

export interface PatternMatch extends Span {
  /** The whole match, then each group. One that took no part is undefined. */
  groups: (string | undefined)[];
}

const WORD_CHARACTER = String.raw`[\p{L}\p{M}\p{N}_]`;

/**
 * A pattern for a whole text: `^` and `$` hold at the ends of lines, `.` stops there, and `\n`
 * matches a CRLF too. If `multiline` is false it is for finding lines, and a match can be only the
 * core of the full one. Throws a `RequestError` for a bad pattern.
 */
export function compilePattern(source: string, options: PatternOptions = {}): Pattern {
  const { multiline = true } = options;
  const { root, groups } = parsePattern(source, { ...options, multiline });
  const joinsCrlf = !(options.fixed ? /\r/ : /\r|\\r/).test(source);
  const whole = options.word ? asWord(root) : root;
  if (multiline) return new Pattern({ root: whole, groups }, joinsCrlf);
  // Trimming must not hide a fault.
  compileProgram({ root, groups });
  return new Pattern({ root: trimmed(whole), groups }, false);
}

function asWord(node: Node): Node {
  const edge = (source: string): Node => ({ kind: "assertion", source });
  const parts = [edge(`(?<!${WORD_CHARACTER})`), node, edge(`(?!${WORD_CHARACTER})`)];
  return { kind: "sequence", parts };
}

/** Searching throws a `RequestError` if lookaround or a backreference takes too long. */
export class Pattern {
  /** The number of capturing groups. */
  readonly groupCount: number;
  #machine: Machine;
  #native: ReturnType<typeof nativeForm>;
  #clue?: RegExp;

  constructor(syntax: Syntax, private readonly joinsCrlf: boolean) {
    this.groupCount = syntax.groups.length - 1;
    this.#machine = new Machine(compileProgram(syntax), openingOf(syntax.root));
    this.#native = nativeForm(syntax.root);
    this.#clue = clueOf(syntax.root);
  }

  /** Text that every match holds, if some is known. */
  get requiredText(): string | undefined {
    return this.#clue && plainTextOf(this.#clue);
  }

  /** An offset from `from` on, such that no line before its own has a match; or -1 if none has. */
  nextCandidate(text: string, from: number): number {
    if (!this.#clue) return from;
    this.#clue.lastIndex = from;
    return this.#clue.exec(text)?.index ?? -1;
  }

  /** Whether one line has a match. */
  test(line: string): boolean {
    const regex = this.#regexFor(line);
    if (!regex) return this.nextCandidate(line, 0) >= 0 && !this.#machine.matches(line).next().done;
    regex.lastIndex = 0;
    return regex.test(line);
  }

  /** The matches from left to right, which never overlap. One search runs at a time. */
  *matches(text: string): Generator<PatternMatch> {
    if (this.nextCandidate(text, 0) < 0) return;
    // Where the line ends that lost a CR are, in the shorter text.
    const joined: number[] = [];
    const searched = this.joinsCrlf
      ? text.replace(/\r\n/g, (_, at) => (joined.push(at - joined.length), "\n"))
      : text;
    const restore = (at: number) => at + partitionPoint(joined.length, (i) => joined[i] < at);
    for (const offsets of this.#offsets(searched)) {
      const groups = Array.from({ length: this.groupCount + 1 }, (_, group) => {
        const [start, end] = [offsets[2 * group], offsets[2 * group + 1]];
        return start >= 0 ? text.slice(restore(start), restore(end)) : undefined;
      });
      yield { start: restore(offsets[0]), end: restore(offsets[1]), groups };
    }
  }

  /** For each match, the start and end of each group, or -1. */
  *#offsets(text: string): Generator<ArrayLike<number>> {
    const regex = this.#regexFor(text);
    if (!regex) return yield* this.#machine.matches(text);
    for (const { indices, index } of text.matchAll(new RegExp(regex, `${regex.flags}d`))) {
      // V8 lets an empty match fall between the halves of a surrogate pair.
      if (text.codePointAt(index - 1)! > 0xffff) continue;
      yield indices!.flatMap((span) => span ?? [-1, -1]);
    }
  }

  #regexFor(text: string): RegExp | undefined {
    return this.#native && text.length <= this.#native.safeLength ? this.#native.regex : undefined;
  }
}
