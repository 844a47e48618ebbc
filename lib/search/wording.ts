import type { Wording } from "./listing.ts";

export const COMMAND_WORDING: Wording = {
  fixed: "-F",
  multiline: "-U",
  files: (files) =>
    files.map(({ path, start, end }) =>
      start || end ? `${shellWord(path)} ${start ?? ""}:${end ?? ""}` : shellWord(path)
    ).join(" "),
};

/** Whether an operand after a path is meant as its range, be it a good one or not. */
export function looksLikeRange(operand: string): boolean {
  return /^[\d:][\d:,.-]*$/.test(operand);
}

function shellWord(path: string): string {
  const word = path.startsWith("-") || looksLikeRange(path) ? `./${path}` : path;
  return /^[\p{L}\p{N}_./@%+=:,-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
