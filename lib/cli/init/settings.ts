// Puts a setting in a client's file, as `set` would: every other byte stays where it is.
import { RequestError } from "../../fs/request_error.ts";
import { edit, type KeyOperation } from "../../languages/keys/edit.ts";
import { format as json } from "../../languages/keys/json.ts";
import { APPEND } from "../../languages/keys/key.ts";
import { format as toml } from "../../languages/keys/toml.ts";
import { isNull, Refused, type Value } from "../../languages/keys/tree.ts";
import { Document } from "../../text/document.ts";
import { Spliced } from "../../text/splice.ts";
import { compare, type Setting } from "./clients.ts";

export function withSetting(text: string, setting: Setting): string {
  const { file, keys } = setting;
  const format = file.endsWith(".toml") ? toml : json;
  const document = new Document(text);
  let root: Value;
  try {
    [root] = format.parse(document).documents;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const { line, column } = document.position(error.offsets[0]);
    throw new RequestError(`${file}:${line}:${column}: ${error.message}`);
  }
  const { present, wanted } = compare(setting, plainData(root));
  if (wanted === present) return text;

  // A list only ever grows, and its old items keep their comments.
  const operations: KeyOperation[] = Array.isArray(present) && Array.isArray(wanted)
    ? wanted.slice(present.length).map((item) => ({
      key: [...keys, APPEND],
      json: JSON.stringify(item),
    }))
    : [{ key: keys, json: JSON.stringify(wanted) }];
  const result = edit(format, text, operations);
  if ("refusal" in result) throw new RequestError(`${file}: ${result.refusal.message}`);
  return new Spliced(text, result.splices.flat().sort((a, b) => a.start - b.start)).text;
}

/** A null counts as missing, and any other literal as its spelling. */
function plainData(value: Value): unknown {
  const { kind, text, children } = value;
  if (kind === "list") return children.map(plainData);
  if (kind === "map") {
    return Object.fromEntries(children.map((child) => [child.name, plainData(child)]));
  }
  return isNull(value) ? undefined : text;
}
