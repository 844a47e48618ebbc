// The keys of JSON, YAML and TOML. Each format parses a text into the `Tree` of tree.ts, and finds
// the splices for one change in the file's own style. edit.ts proves them, and read.ts only looks.
// Nothing is loaded until a file needs it.
import { Document } from "../../text/document.ts";
import { lazily } from "../../text/lazy.ts";
import { type LanguageName, languageNameOf } from "../languages.ts";
import type { KeyEdits, KeyOperation } from "./edit.ts";
import type { Key } from "./key.ts";
import type { KeyOutline } from "./read.ts";
import type { Format } from "./tree.ts";

export type { KeyEdits, KeyOperation, KeyRefusal } from "./edit.ts";

type FormatLoader = () => Promise<{ format: Format }>;

const loadEdit = lazily(() => import("./edit.ts"));
const loadRead = lazily(() => import("./read.ts"));
const loadJson = lazily(() => import("./json.ts"));

const FORMATS: Partial<Record<LanguageName, FormatLoader>> = {
  json: loadJson,
  jsonc: loadJson,
  yaml: lazily(() => import("./yaml.ts")),
  toml: lazily(() => import("./toml.ts")),
};

function loaderOf(path: string): FormatLoader | undefined {
  const language = languageNameOf(path);
  return language && FORMATS[language];
}

export function hasKeys(path: string): boolean {
  return loaderOf(path) !== undefined;
}

/** All of a script's operations on one file. Their splices neither overlap nor touch. */
export async function editKeys(
  path: string,
  text: string,
  operations: readonly KeyOperation[],
): Promise<KeyEdits> {
  const load = loaderOf(path);
  if (load) return (await loadEdit()).edit((await load()).format, text, operations);
  const message = "only JSON, YAML and TOML files have keys, by their extension; edit it as text";
  return { refusal: { operation: 0, message, lines: [] } };
}

/** Whether `each` should take the file. */
export async function hasKey(path: string, text: string, key: Key): Promise<boolean> {
  const load = loaderOf(path);
  return load !== undefined &&
    (await loadRead()).has((await load()).format, new Document(text), key);
}

/** The keys and items of the first `maxDepth` levels. Undefined for other kinds of file. */
export async function keyOutline(
  path: string,
  document: Document,
  maxDepth = Infinity,
): Promise<KeyOutline | undefined> {
  const load = loaderOf(path);
  return load && (await loadRead()).outline((await load()).format, document, maxDepth);
}
