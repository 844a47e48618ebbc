import { lazily } from "../../text/lazy.ts";
import type { LanguageName } from "../languages.ts";
import type { Format } from "./tree.ts";

const json = lazily(() => import("./json.ts"));

const FORMATS = {
  json,
  jsonc: json,
  yaml: lazily(() => import("./yaml.ts")),
  toml: lazily(() => import("./toml.ts")),
};

export type KeyedLanguage = keyof typeof FORMATS;

export function isKeyed(language: LanguageName | undefined): language is KeyedLanguage {
  return language !== undefined && language in FORMATS;
}

export async function loadFormat(language: KeyedLanguage): Promise<Format> {
  return (await FORMATS[language]()).format;
}
