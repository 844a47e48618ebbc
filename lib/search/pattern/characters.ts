// The parts of a pattern that stand for one character, as `RegExp` wants them in Unicode mode.
import { RequestError } from "../../fs/request_error.ts";

/** What can follow a backslash and mean more than itself. */
export const KNOWN_ESCAPE = new RegExp(
  [
    "[dDsSwWfnrtv]|c[A-Za-z]|0[0-7]{0,2}",
    String.raw`[xu]\{[\da-fA-F]+\}|x[\da-fA-F]{2}`,
    String.raw`u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|u[\da-fA-F]{4}`,
    String.raw`[pP](?:\{[^}]*\}|[LMNPSZC])`,
  ].join("|"),
  "y",
);

const CLASS_MEMBER = new RegExp(
  String.raw`\[:([a-z]+):\]|\\(${KNOWN_ESCAPE.source})|\\([ -/:-@[-\x60{-~])`,
  "g",
);

const POSIX_CLASSES = new Map(Object.entries({
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\\x00-\\x7f",
  blank: "\\t ",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: "\\t-\\r ",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
}));

export function literalSource(character: string): string {
  return character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
}

/** `escape` is a `KNOWN_ESCAPE`. */
export function escapedCharacter(escape: string): string {
  if (escape.startsWith("x{")) return `\\u${escape.slice(1)}`;
  if (escape.startsWith("0")) return `\\u{${parseInt(escape, 8).toString(16)}}`;
  if (/^ud[89a-f]..$/i.test(escape)) {
    throw new RequestError(
      `the pattern has \\${escape}, half a character; write one as \\x{1F600}`,
    );
  }
  if (!/^[pP]/.test(escape)) return `\\${escape}`;
  const name = escape.slice(1).replace(/[{}]/g, "");
  const known = [name, `Script=${name}`].find((name) => isUnicodeSource(`\\p{${name}}`));
  if (!known) throw new RequestError(`the pattern has an unknown Unicode class, \\${escape}`);
  return `\\${escape[0]}{${known}}`;
}

/** `members` is what stands between the brackets. */
export function characterClass(members: string): string {
  if (/^:[a-z]+:$/.test(members)) {
    throw new RequestError(`the pattern has [${members}] outside a class; write [[${members}]]`);
  }
  const translated = members.replace(CLASS_MEMBER, (_, posix, known, punctuation) => {
    if (known) return escapedCharacter(known);
    if (punctuation) return `\\x${punctuation.charCodeAt(0).toString(16)}`;
    if (POSIX_CLASSES.has(posix)) return POSIX_CLASSES.get(posix)!;
    throw new RequestError(`the pattern has an unknown class, [:${posix}:]`);
  });
  // The dash in [\w-.] is itself, which Unicode mode wants spelled out.
  const spelled = translated.replace(/(\\[dDsSwW])-|\\[^]/g, (all, set) => set ? `${set}\\-` : all);
  if (isUnicodeSource(`[${spelled}]`)) return `[${spelled}]`;
  throw new RequestError(`the pattern has [${members}], which is no character or range`);
}

function isUnicodeSource(source: string): boolean {
  try {
    new RegExp(source, "u");
    return true;
  } catch {
    return false;
  }
}
