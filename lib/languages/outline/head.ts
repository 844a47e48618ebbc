// Reads what stands above a declaration. A value is a fragment that no grammar need accept, such as
// a method without its class, so this goes by the characters.
import { indentationOf } from "../../text/document.ts";
import { endOfBrackets } from "../closing_bracket.ts";
import { languageNameOf, type Profile, profileOf } from "../languages.ts";

/** How a declaration starts. */
export interface Head {
  part: "comment" | "decorators" | "declaration";
  decorators: string[];
  /** The offset of the declaration itself. */
  end: number;
}

const COMMENT_ENDS: Record<string, string> = { "/*": "*/", "=begin": "\n=end" };
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|\\)[\p{L}_$][\p{L}\p{N}_$]*)*/u;

export function headOf(path: string, value: string): Head {
  const language = languageNameOf(path);
  return readHead(language ? profileOf(language) : { comments: [] }, value);
}

/** The decorators of all the declarations in a value, without those of their members. */
export function allDecoratorsOf(path: string, value: string): string[] {
  const margin = indentationOf(/^.*\S/m.exec(value)?.[0] ?? "");
  return [...value.matchAll(new RegExp(`^${margin}(?=[^\\s/])`, "gm"))]
    .flatMap(({ index }) => headOf(path, value.slice(index)).decorators);
}

export function readHead(
  { comments = ["//", "/*"], decorators = [] }: Pick<Profile, "comments" | "decorators">,
  text: string,
): Head {
  const head: Omit<Head, "end"> = { part: "declaration", decorators: [] };
  for (let rest = text.trimStart();; rest = rest.trimStart()) {
    const isNext = (opener: string) => rest.startsWith(opener);
    const [decorator, comment] = [decorators.find(isNext), comments.find(isNext)];
    if (decorator && !/^@interface\b/.test(rest)) {
      if (head.part === "declaration") head.part = "decorators";
      const end = decorator === "@" ? endOfCall(rest) : endOfBrackets(rest, 0);
      head.decorators.push(...namesIn(rest.slice(0, end), decorator));
      rest = rest.slice(end);
    } else if (comment) {
      const [closer, isDoc] = [COMMENT_ENDS[comment] ?? "\n", rest.startsWith("/**")];
      const end = rest.indexOf(closer, comment.length);
      rest = end < 0 ? "" : rest.slice(end + closer.length);
      // In `/* package */ int f()`, the comment is a part of the declaration's line.
      const isBeforeCode = closer === "*/" && !isDoc && /^[ \t]*\S/.test(rest);
      if (head.part === "declaration" && !isBeforeCode) head.part = "comment";
    } else return { ...head, end: text.length - rest.length };
  }
}

/** `A` and `B` for `[return: A(1, 2), B]`. */
function namesIn(decorator: string, opener: string): string[] {
  let list = decorator.slice(opener.length);
  if (opener === "@") return NAME.exec(list)?.slice(0, 1) ?? [];
  list = list.replace(/^\s*(\(\(|\w+:(?!:))/, "");
  for (let open; (open = list.indexOf("(")) >= 0;) {
    list = list.slice(0, open) + list.slice(endOfBrackets(list, open));
  }
  return list.split(",").flatMap((item) => NAME.exec(item)?.[0] ?? []);
}

/** The end of `@a.b(c).d`. */
function endOfCall(text: string): number {
  let end = 1;
  while (end < text.length && !/[\s@]/.test(text[end])) {
    end = "([".includes(text[end]) ? endOfBrackets(text, end) : end + 1;
  }
  // Java allows a blank before the arguments.
  return text.startsWith(" (", end) ? endOfBrackets(text, end) : end;
}
