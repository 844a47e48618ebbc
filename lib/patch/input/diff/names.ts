// How the headers of a unified diff spell the names of files.
import { decode, encode } from "../../../text/utf8.ts";

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Undoes git's quoting, in which `"caf\303\251"` is `café`. Other encodings give ill-formed text. */
export function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const bytes = (name.slice(1, -1).match(/\\[0-7]{3}|\\.|[^\\]+/g) ?? []).flatMap((part) => {
    if (part[0] !== "\\") return [...encode(part)];
    return part.length === 4 ? parseInt(part.slice(1), 8) : ESCAPES[part[1]] ?? part.charCodeAt(1);
  });
  return decode(Uint8Array.from(bytes)) ?? "\udc00";
}

/** The name after `---` or `+++`, without its date. Undefined for `/dev/null`. */
export function readName(field: string): string | undefined {
  // Git puts a tab after a name that has blanks, so only then can a name end in one.
  const name = unquote(field.includes("\t") ? field.split("\t")[0] : field.trim());
  return name === "/dev/null" ? undefined : name;
}

/** Whether the field after `---` or `+++` names `path`, with or without `a/` or `b/`. */
export function namesFile(field: string, path: string): boolean {
  const plain = (name: string) => name.replace(/^\.\//, "");
  const name = plain(readName(field) ?? "");
  return [name, name.replace(/^[ab]\//, "")].some((name) =>
    name === plain(path) || path.startsWith("/") && path.endsWith(`/${name}`)
  );
}
