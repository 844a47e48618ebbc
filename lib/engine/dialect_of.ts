const COMMAND = /^(?:(?:in|new|mv|type|add|each|before|after|cut|copy|paste|indent|mode) |rm\s*$)/;
const PATCH_MARKER = /^(?:\*\*\* |[ \t]+\*\*\* (?:Begin Patch|(?:Add|Delete|Update) File: ))/m;
const DIFF_HEADER = /^[ \t]*(?:diff --git |--- .*\r?\n[ \t]*\+\+\+ )/m;

/** A unified diff counts as a patch. So does a patch inside JSON, which is then told so. */
export function dialectOf(input: string): "script" | "patch" {
  const text = input.trimStart();
  const firstCommand = /^[ \t]*([^#\s].*)/m.exec(text)?.[1] ?? "";
  if (COMMAND.test(firstCommand)) return "script";
  const isInJson = /^[{["]/.test(text) && text.includes("*** Begin Patch");
  return isInJson || PATCH_MARKER.test(text) || DIFF_HEADER.test(text) ? "patch" : "script";
}
