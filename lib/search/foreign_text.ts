// Files whose bytes are not text in the call's encoding.

/** Where each byte of a match would be is unknown, so a search tries the common encodings. */
const LEGACY_LABELS =
  "utf-8 windows-1252 windows-1250 windows-1251 shift_jis euc-jp gbk big5 euc-kr".split(" ");

/** The label of UTF-16, if the bytes start with its mark. */
export function markedUtf16([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
}

/** Without a mark, UTF-16 shows by a start in which every other byte is 0, and the rest is ASCII. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  if (/^(?:[\t-\r -~]\0){2,}$/.test(start)) return "utf-16le";
  if (/^(?:\0[\t-\r -~]){2,}$/.test(start)) return "utf-16be";
}

/** The encodings in which these bytes could be text. A binary file has none. */
export function likelyEncodings(bytes: Uint8Array): string[] {
  const utf16 = markedUtf16(bytes) ?? unmarkedUtf16(bytes);
  return utf16 ? [utf16] : bytes.includes(0) ? [] : LEGACY_LABELS;
}
