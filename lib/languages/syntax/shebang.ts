import type { SyntaxFault } from "../syntax_fault.ts";

/** Rust's `#![` starts an attribute. */
const SHEBANGS = /^[ \t]*#!(?!\[)/gm;

/** What an edit has put above a file's `#!` line, which then no longer runs it. Removing it is fine. */
export function aboveShebang(baseline: string, text: string): SyntaxFault | undefined {
  if (!baseline.startsWith("#!") || baseline.startsWith("#![") || text.startsWith("#!")) return;
  // A script can hold other scripts, with such lines of their own.
  const [old, now] = [baseline, text].map((version) => [...version.matchAll(SHEBANGS)]);
  if (now.length < old.length) return;
  const message = "something stands before the #! line, which works only at the very start";
  return { start: 0, end: now[0].index + 1, message };
}
