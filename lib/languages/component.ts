// A Vue or Svelte file is markup around one or two scripts, and only the scripts are parsed.
import { endOfBrackets } from "./closing_bracket.ts";

type ScriptLanguage = "javascript" | "typescript" | "tsx";

const BY_LANG: Record<string, ScriptLanguage | undefined> = {
  js: "javascript",
  jsx: "javascript",
  ts: "typescript",
  typescript: "typescript",
  tsx: "tsx",
};

/** A comment, or a script of the file itself. One that is indented belongs to the markup. */
const COMMENT_OR_SCRIPT =
  /<!--[^]*?(?:-->|$(?![^]))|(?<=^|<\/template>|<\/script>)(<script(?:\s(?:[^>"']|"[^"]*"|'[^']*'){0,2000})?(?<!\/)>)([^]*?)(?:<\/script\s*>|$(?![^]))/gm;

/** Markup without code, or else a group: a brace, the value of a directive, or a component's tag. */
const MARKUP_CODE =
  /<!--[^]*?(?:-->|$)|<style[^]*?(?:<\/style|$)|\{\/\w+\}|(\{|(?<=\s(?:[:@#]|v-)[^\s=]{0,80}=")[^"]+|(?<=<\/?)[A-Z][\w.]*)/g;

/**
 * The scripts' language, and the text with blanks for all else, so that no offset moves. The code in
 * the markup, which does not parse as a script, is kept only `withExpressions`.
 */
export function scriptsOf(
  component: string,
  withExpressions = false,
): { language: ScriptLanguage; text: string } {
  const blanks = (end: number) => blanked(component.slice(text.length, end), withExpressions);
  let language: ScriptLanguage = "javascript";
  let text = "";
  for (const { 1: tag, 2: script, index } of component.matchAll(COMMENT_OR_SCRIPT)) {
    const own = tag && languageOfTag(tag);
    if (!own) continue;
    if (own !== "javascript" && language !== "tsx") language = own;
    text += blanks(index + tag.length) + script;
  }
  return { language, text: text + blanks(component.length) };
}

function blanked(markup: string, withExpressions: boolean): string {
  let kept = "";
  const blanks = (end?: number) => markup.slice(kept.length, end).replace(/[^\r\n]/g, " ");
  for (let found; withExpressions && (found = MARKUP_CODE.exec(markup));) {
    if (found[1] === "{") MARKUP_CODE.lastIndex = endOfBrackets(markup, found.index);
    if (!found[1]) continue;
    // Without the `;`, and with Svelte's keyword, the grammar would read `#if inline` as `#if in line`.
    kept += blanks(found.index).replace(/ $/, ";") +
      markup.slice(found.index, MARKUP_CODE.lastIndex)
        .replace(/^\{[#:@]\w+( if)?/, (opener) => "{".padEnd(opener.length));
  }
  return kept + blanks();
}

/** Undefined for CoffeeScript, for data such as `application/ld+json`, and the like. */
function languageOfTag(tag: string): ScriptLanguage | undefined {
  const attribute = (name: string) => new RegExp(`\\s${name}=["']?([^"'\\s>]+)`).exec(tag)?.[1];
  const type = attribute("type")?.replace(/^(text|application)\//, "");
  const isScript = type === undefined || ["module", "javascript", "babel"].includes(type);
  return BY_LANG[attribute("lang") ?? (isScript ? "js" : type)];
}
