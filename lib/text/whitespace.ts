// Unicode's White_Space, which is not what `trim` goes by: U+0085 is in it, and U+FEFF is not.
const WHITESPACE = /\p{White_Space}/u;

function isWhitespaceAt(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return (code <= 0x20 || code >= 0x85) && WHITESPACE.test(text[index]);
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && isWhitespaceAt(text, end - 1)) end--;
  return text.slice(0, end);
}

export function trim(text: string): string {
  let start = 0;
  while (start < text.length && isWhitespaceAt(text, start)) start++;
  return trimEnd(text.slice(start));
}
