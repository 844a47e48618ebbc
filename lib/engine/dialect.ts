export type Dialect = "script" | "patch" | "unified-diff";

export function dialectOf(input: string): Dialect {
  const text = input.trimStart();
  if (/^((in|new|mv|type|add) |rm\s*(\n|$))/.test(text)) return "script";
  if (text.startsWith("*** ") || text.includes("\n*** ")) return "patch";
  return /(^|\n)(diff --git |--- .*\r?\n\+\+\+ )/.test(text) ? "unified-diff" : "script";
}
