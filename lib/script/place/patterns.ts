// `/…/` targets. Only a script that has one loads this, and grep's compiler with it.
import { RequestError } from "../../fs/request_error.ts";
import { compilePattern, type Pattern } from "../../search/pattern/pattern.ts";
import type { Document, Span } from "../../text/document.ts";
import { counted } from "../../text/escape.ts";
import type { EditCommand, Needle, TextTarget } from "../input/command.ts";
import { type CommandFault, faultOf, refuse } from "../fault.ts";
import type { Match, Patterns, Search } from "./matches.ts";
import type { Reason } from "../result.ts";
import { badSyntax } from "../input/tokens.ts";

/**
 * Like grep, a pattern sees one line at a time, so `/\s+$/` cannot swallow empty lines. It sees
 * them all if it asks to, with `\n`, `[\s\S]`, `[^]`, `(?s)`, `\A` or `\z`.
 */
const CROSSES_LINES = /\\[nrAz]|\[(?:\^|\\s\\S|\\S\\s|\\w\\W|\\d\\D)\]|\(\?[im]*s[im]*[:)]/;

/** Compiles the commands' patterns, and adds a fault for each bad one. */
export function compilePatterns(
  commands: readonly EditCommand[],
  faults: CommandFault[],
): Patterns {
  const patterns = new Map<Needle, Search>();
  for (const command of commands) {
    const { needle } = command.target as TextTarget;
    try {
      patterns.set(needle, compile(needle, command.value));
    } catch (error) {
      faults.push({ command, ...faultOf(error) });
    }
  }
  faults.sort((a, b) => a.command.index - b.command.index);
  return patterns;
}

function compile({ text, ignoreCase }: Needle, value: string): Search {
  const multiline = CROSSES_LINES.test(text.replaceAll("\\\\", "").replaceAll("\\[", ""));
  let pattern: Pattern;
  try {
    // Given one line at a time, `^` and `$` are the ends of the text, even if that is empty.
    pattern = compilePattern(multiline ? text : `(?-m)${text}`, { ignoreCase });
  } catch (error) {
    rethrow(error, "script-syntax");
  }
  requireGroups(value, pattern.groupCount);
  return function* (document, within) {
    try {
      yield* multiline ? matchesIn(pattern, document, within) : byLine(pattern, document, within);
    } catch (error) {
      rethrow(error, "other");
    }
  };
}

function rethrow(error: unknown, reason: Reason): never {
  if (error instanceof RequestError) refuse(reason, error.message);
  throw error;
}

/** Whether it was meant as a group or as text, a `$2` without a second group needs rewriting. */
function requireGroups(value: string, count: number): void {
  for (const [, sign] of value.matchAll(/\$([$1-9])/g)) {
    if (Number(sign) <= count || sign === "$") continue;
    badSyntax(
      `the value has $${sign}, and the pattern has ${counted(count, "group")}; ` +
        "put a group in parentheses, or write $$ for a dollar sign",
    );
  }
}

function* matchesIn(pattern: Pattern, document: Document, within: Span): Generator<Match> {
  for (
    const { start, end, groups } of pattern.matches(document.text.slice(within.start, within.end))
  ) {
    yield { start: within.start + start, end: within.start + end, groups };
  }
}

function* byLine(pattern: Pattern, document: Document, within: Span): Generator<Match> {
  const searched = document.text.slice(0, within.end);
  for (let at = within.start; (at = pattern.nextCandidate(searched, at)) >= 0 && at < within.end;) {
    const line = document.lineAt(at);
    const content = { start: document.start(line), end: document.contentEnd(line) };
    yield* matchesIn(pattern, document, content);
    at = document.start(line + 1);
  }
}
