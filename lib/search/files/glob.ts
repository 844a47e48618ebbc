// Globs as in a `.gitignore`, with `{a,b}` as ripgrep has it. They run as `Pattern`s, so that one
// with many stars cannot hang a search either.
import { RequestError } from "../../fs/request_error.ts";
import { literalSource } from "../pattern/characters.ts";
import { compilePattern, type Pattern } from "../pattern/pattern.ts";

const TOKEN = /(?<=^|\/)\*\*(?:\/|$)|\*+|\\[^]|\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]])*\]|[^]/gu;

export class Glob {
  #text: string;
  #only?: "files" | "directories";
  /** With a slash it is matched against the whole path, and without against the last name. */
  #isAnchored: boolean;
  /** The plain text at its ends, which rules out most paths before a pattern is even compiled. */
  #head: string;
  #tail: string;
  #pattern?: Pattern | null;

  constructor(glob: string, only?: "files") {
    this.#only = glob.endsWith("/") ? "directories" : only;
    const body = glob.replace(/\/$/, "");
    this.#isAnchored = body.includes("/");
    this.#text = body.replace(/^\//, "");
    const plainParts = this.#text.split(/\*\*\/|[*?[\]{}\\]/);
    [this.#head, this.#tail] = [plainParts[0], plainParts.at(-1)!];
  }

  /** Whether it fits the entry itself. The directories above it are not asked. */
  fits(path: string, isDirectory: boolean): boolean {
    if (this.#only === (isDirectory ? "files" : "directories")) return false;
    if (!path.endsWith(this.#tail)) return false;
    const subject = this.#isAnchored ? path : path.slice(path.lastIndexOf("/") + 1);
    if (!subject.startsWith(this.#head)) return false;
    if (this.#pattern === undefined) this.#pattern = compileGlob(this.#text);
    return this.#pattern?.test(subject) ?? false;
  }
}

/** Null for a glob such as `[z-a]`, which fits nothing, as in git. */
function compileGlob(glob: string): Pattern | null {
  const tokens: string[] = glob.match(TOKEN) ?? [];
  const lastCloser = tokens.lastIndexOf("}");
  let depth = 0;
  const sources = tokens.map((token, i) => {
    if (token === "{" && i < lastCloser && tokens.includes(",", i)) return depth++, "(?:";
    if (token === "}" && depth > 0) return depth--, ")";
    if (token === "," && depth > 0) return "|";
    if (token === "**/") return "(?:[^]*/)?";
    if (token === "**" && i === tokens.length - 1 && (tokens[i - 1] ?? "/").endsWith("/")) {
      return "[^]+";
    }
    if (token.startsWith("*")) return "[^/]*";
    if (token === "?") return "[^/]";
    if (token.startsWith("[") && token !== "[") return classSource(token);
    return literalSource(token.replace(/^\\(?=[^])/, ""));
  });
  try {
    return compilePattern(`^(?:${sources.join("")})$`, { multiline: false });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return null;
  }
}

function classSource(token: string): string {
  const [, negation, members] = /^\[([!^]?)([^]*)\]$/.exec(token)!;
  const escaped = members.replace(/^\]|\\/g, "\\$&");
  return negation ? `[^/${escaped.replace(/^-/, "\\-")}]` : `[${escaped}]`;
}
