import { lazily } from "./lazy.ts";
import { decode, encode, sameBytes } from "./utf8.ts";

const loadIconv = lazily(() => import("iconv-lite"));

/** Turns a file's bytes into text and back, without loss. */
export interface Encoding {
  name: string;
  /** Undefined unless the text would encode back to the same bytes. A byte order mark is kept. */
  decode(bytes: Uint8Array): string | undefined;
  /** Undefined if the encoding lacks a character of the text. */
  encode(text: string): Uint8Array | undefined;
}

export const UTF8: Encoding = { name: "UTF-8", decode, encode };

/** The encoding that a WHATWG label names, if there is one. */
export async function encodingOf(label: string): Promise<Encoding | undefined> {
  let name: string;
  try {
    // This knows the labels: to the standard, `latin1` and `ascii` both mean windows-1252.
    name = new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
  if (name === "utf-8") return UTF8;
  const { default: iconv } = await loadIconv();
  const codec = { "x-mac-cyrillic": "maccyrillic", "iso-8859-8-i": "iso-8859-8" }[name] ?? name;
  if (!iconv.encodingExists(codec)) return undefined;
  const toText = (bytes: Uint8Array) =>
    // iconv-lite leaves this one to Node's StringDecoder, which lacks it in Deno 1.41.
    name === "utf-16le"
      ? new TextDecoder(name, { ignoreBOM: true }).decode(bytes)
      : iconv.decode(bytes, codec, { stripBOM: false });
  const toBytes = (text: string) => new Uint8Array(iconv.encode(text, codec));
  return {
    name,
    decode(bytes) {
      const text = toText(bytes);
      return text.isWellFormed() && sameBytes(toBytes(text), bytes) ? text : undefined;
    },
    encode(text) {
      const bytes = toBytes(text);
      return toText(bytes) === text ? bytes : undefined;
    },
  };
}

export function unknownEncoding(label: string): string {
  return `${label} is not an encoding that hpatch knows; try windows-1252, shift_jis, gbk or utf-16le`;
}
