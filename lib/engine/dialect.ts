export type Dialect = "script" | "patch" | "unified-diff";

const COMMAND = /^(?:(?:in|new|mv|type|add|each|before|after|cut|copy|paste|indent|mode) |rm\s*$)/;
const PATCH_MARKER = /^(?:\*\*\* |[ \t]+\*\*\* (?:Begin Patch|(?:Add|Delete|Update) File: ))/m;
const DIFF_HEADER = /^[ \t]*(?:diff --git |--- .*\r?\n[ \t]*\+\+\+ )/m;

/** A patch inside JSON counts as a patch, so that it can be told what is wrong. */
export function dialectOf(input: string): Dialect {
  const text = input.trimStart();
  const firstCommand = /^[ \t]*([^#\s].*)/m.exec(text)?.[1] ?? "";
  if (COMMAND.test(firstCommand)) return "script";
  const isInJson = /^[{["]/.test(text) && text.includes("*** Begin Patch");
  if (isInJson || PATCH_MARKER.test(text)) return "patch";
  return DIFF_HEADER.test(text) ? "unified-diff" : "script";
}
