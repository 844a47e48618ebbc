// `/…/` targets. Only a script that has one loads this, and grep's patterns with it.
import { RequestError } from "../../fs/request_error.ts";
import { Pattern } from "../../search/pattern/pattern.ts";
import { type CommandFault, faultOf, refuse } from "../fault.ts";
import type { EditCommand, Needle, TextTarget } from "../input/command.ts";
import type { Reason } from "../result.ts";
import { checkReferences } from "./expansion.ts";
import type { Patterns, Search } from "./matches.ts";

/**
 * Like grep, a pattern sees one line at a time, so `/\s+$/` cannot swallow empty lines. It sees
 * them all if it asks to, with `\n`, `[\s\S]`, `[^]`, `(?s)`, `\A` or `\z`.
 */
const CROSSES_LINES = /\\[nrAz]|\[(?:\^|\\s\\S|\\S\\s|\\w\\W|\\d\\D)\]|\(\?[im]*s[im]*[:)]/;

/** Compiles the commands' patterns, and adds a fault for each bad one. */
export function compilePatterns(
  commands: readonly EditCommand[],
  faults: CommandFault[],
  signal?: AbortSignal,
): Patterns {
  const patterns = new Map<Needle, Search>();
  for (const command of commands) {
    const { needle } = command.target as TextTarget;
    try {
      patterns.set(needle, compile(needle, command.value, signal));
    } catch (error) {
      faults.push({ command, ...faultOf(error) });
    }
  }
  faults.sort((a, b) => a.command.index - b.command.index);
  return patterns;
}

function compile({ text, ignoreCase }: Needle, value: string, signal?: AbortSignal): Search {
  const multiline = CROSSES_LINES.test(text.replaceAll("\\\\", "").replaceAll("\\[", ""));
  let pattern: Pattern;
  try {
    pattern = new Pattern(text, { ignoreCase, multiline }, signal);
  } catch (error) {
    rethrow(error, "script-syntax");
  }
  const names = pattern.groupNames;
  checkReferences(value, names);
  return async (document, within, limit) => {
    const matches = await pattern.matches(document, within, limit)
      .catch((error) => rethrow(error, "other"));
    return matches.map((match) => ({ ...match, names }));
  };
}

function rethrow(error: unknown, reason: Reason): never {
  if (error instanceof RequestError) refuse(reason, error.message);
  throw error;
}
