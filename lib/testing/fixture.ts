// Reads and renders the cases in testdata/. testdata/README.md has the format.
import { isDeepStrictEqual } from "node:util";
import { concat, decode, encode } from "../text/utf8.ts";
import { hpatch } from "./command.ts";
import { inTree, readTree, type Tree, type TreeEntry } from "./tree.ts";

const DIVIDER = /^-- exit \d+ --\n/m;

export interface Fixture {
  name: string;
  /** The case up to its expected result. */
  setup: string;
  expected: string;
}

export function parseFixtures(text: string): Fixture[] {
  return text.split(/^(?==== )/m).map((source) => {
    const whole = source.replace(/\n+$/, "\n");
    const divider = DIVIDER.exec(whole)?.index ?? whole.length;
    const name = whole.slice("=== ".length, whole.indexOf("\n"));
    return { name, setup: whole.slice(0, divider), expected: whole.slice(divider) };
  });
}

export function parseSetup({ setup }: Fixture): { args: string[]; tree: Tree; input: Uint8Array } {
  const [heading, ...sections] = setup.split(/^-- (.+) --\n/m);
  const words = /^\$ hpatch(.*)/m.exec(heading)?.[1].match(/'[^']*'|\S+/g) ?? [];
  const tree: Tree = {};
  let input: Uint8Array = new Uint8Array();
  for (let i = 0; i < sections.length; i += 2) {
    const content = toBytes(sections[i + 1]);
    const [, path, link, other, mode] =
      /^file (.+?)(?: (->|=) (.+)| \((\d+)\))?$/.exec(sections[i]) ?? [];
    if (!path) input = content;
    else if (link) tree[path] = link === "=" ? { hardLink: other } : { symlink: other };
    else tree[path] = { content, mode: parseInt(mode ?? "644", 8) };
  }
  return { args: words.map((word) => word.replace(/^'|'$/g, "")), tree, input };
}

/** Runs a case, and renders what happened as its expected result would be written. */
export function runFixture(fixture: Fixture): Promise<string> {
  const { args, tree, input } = parseSetup(fixture);
  return inTree(tree, async (root) => {
    const before = readTree(root);
    const { code, stdout, stderr } = await hpatch(root, args, input);
    const after = readTree(root);
    const changed = Object.keys({ ...before, ...after }).sort()
      .filter((path) => !isDeepStrictEqual(before[path], after[path]));
    return [
      `-- exit ${code} --\n`,
      stdout && `-- stdout --\n${toNotation(stdout.replaceAll(root, "ROOT"))}`,
      stderr && `-- stderr --\n${toNotation(stderr.replaceAll(root, "ROOT"))}`,
      ...changed.map((path) => renderEntry(path, after[path])),
    ].join("");
  });
}

function renderEntry(path: string, entry?: TreeEntry): string {
  if (entry === undefined) return `-- gone ${path} --\n`;
  if (typeof entry === "string") return `-- now ${path} --\n${toNotation(entry)}`;
  if (!("content" in entry)) return `-- now ${path} -> ${Object.values(entry)} --\n`;
  const { content, mode } = entry;
  const text = typeof content === "string"
    ? content
    : decode(content) ?? Array.from(content, (byte) => `‹${hex(byte)}›`).join("");
  return `-- now ${path}${mode ? ` (${mode.toString(8)})` : ""} --\n${toNotation(text)}`;
}

function toBytes(notation: string): Uint8Array {
  const parts = notation.replace(/‹END›\n$/, "").replaceAll("‹CR›", "\r")
    .replaceAll("‹BOM›", "\uFEFF").split(/‹([0-9a-f]{2})›/);
  return concat(parts.map((part, i) => i % 2 ? Uint8Array.of(parseInt(part, 16)) : encode(part)));
}

function toNotation(text: string): string {
  const visible = text.replaceAll("\r", "‹CR›").replaceAll("\uFEFF", "‹BOM›")
    .replace(/[\0-\x08\x0b-\x1f]/g, (control) => `‹${hex(control.charCodeAt(0))}›`);
  // A final blank line would pass for the gap between cases.
  return /^$|[^\n]\n$/.test(visible) ? visible : `${visible}‹END›\n`;
}

function hex(byte: number): string {
  return byte.toString(16).padStart(2, "0");
}
