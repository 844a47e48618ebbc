const STRING_OR_BRACKET =
  /"""[^]*?"""|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|(?:\/\/|# ).*|[()[\]{}]/g;

/** The offset after the partner of the next bracket, in a fragment of any language. */
export function endOfBrackets(text: string, from: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(from).matchAll(STRING_OR_BRACKET)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && --depth <= 0) return from + index + 1;
  }
  return text.length;
}
