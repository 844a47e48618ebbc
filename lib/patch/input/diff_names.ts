// How the headers of a unified diff spell the names of files.
import { decode, encode } from "../../text/utf8.ts";

/** The names on the two sides of a diff. A file that is added or deleted lacks one. */
export interface Names {
  old?: string;
  fresh?: string;
}

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const SIDE_FOLDER = /^(?:[abciow12]|old|new|orig|original|modified)\//;
const BACKUP_SUFFIX = /(?:\.(?:orig|old|bak|new)|~)$/;
/** `diff -N` dates an absent file at the start of 1970, in the local time zone. */
const EPOCH = /\t(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)? /;

/** Undoes git's quoting, in which `"caf\303\251"` is `café`. */
export function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const bytes = (name.slice(1, -1).match(/\\[0-7]{3}|\\.|[^\\]+/g) ?? []).flatMap((part) => {
    if (part[0] !== "\\") return [...encode(part)];
    return part.length === 4 ? parseInt(part.slice(1), 8) : ESCAPES[part[1]] ?? part.charCodeAt(1);
  });
  return decode(Uint8Array.from(bytes)) ?? name;
}

/** The name after `---` or `+++`, without its date. Undefined if it says that there is no file. */
export function readName(field: string): string | undefined {
  // Git puts a tab after a name that has blanks, so only then can a name end in one.
  const name = unquote(field.includes("\t") ? field.split("\t")[0] : field.trim());
  return name === "/dev/null" || EPOCH.test(field) ? undefined : name;
}

/** Whether the field after `---` or `+++` names `path`, with or without `a/` or `b/`. */
export function namesFile(field: string, path: string): boolean {
  const plain = (name: string) => name.replace(/^\.\//, "");
  const name = plain(readName(field) ?? "");
  return [name, name.replace(/^[ab]\//, "")].some((name) =>
    name === plain(path) || path.startsWith("/") && path.endsWith(`/${name}`)
  );
}

/** The one path that both sides name, as `a/x` and `b/x` or `x.orig` and `x` do. */
export function commonPath({ old, fresh }: Names): string | undefined {
  if (old === undefined) return fresh?.replace(/^b\//, "");
  if (fresh === undefined) return old.replace(/^a\//, "");
  if (old === fresh) return old;
  const [a, b] = [old, fresh].map((name) => name.replace(SIDE_FOLDER, ""));
  if (a === b || a.replace(BACKUP_SUFFIX, "") === b) return b;
  return a === b.replace(BACKUP_SUFFIX, "") ? a : undefined;
}

/** The path of `diff --git a/x b/x`. A name can hold blanks, so the line is cut in the middle. */
export function pathOfGitHeader(line: string): string | undefined {
  const names = line.slice("diff --git ".length);
  const middle = names.length >> 1;
  if (names[middle] !== " ") return undefined;
  const [old, fresh] = [names.slice(0, middle), names.slice(middle + 1)].map(unquote);
  return commonPath({ old, fresh });
}
