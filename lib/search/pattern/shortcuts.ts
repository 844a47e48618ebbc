// Where `RegExp`, which is many times faster than the `Machine`, is sure to be quick.
import { isUnicodeSource } from "./characters.ts";
import { type Node, nodesOf } from "./syntax.ts";

/** The most work that `RegExp` may have at one offset of the text. */
const MAX_WORK = 4000;
const MAX_CLUE_CHARACTERS = 32;
const MAX_CLUE_LENGTH = 4000;

/** The whole pattern as a `RegExp`, and the length of the longest text that it is safe on. */
export function nativeForm(root: Node): { regex: RegExp; safeLength: number } | undefined {
  if (workOf(root, 1) > MAX_WORK) return undefined;
  const characters = nodesOf(root).filter((node) => "ignoreCase" in node);
  const ignoreCase = characters.some((node) => node.ignoreCase);
  const fits = characters.every((node) =>
    node.ignoreCase === ignoreCase &&
    (node.kind === "backreference" || node.isLiteral || isUnicodeSource(node.source))
  );
  if (!fits) return undefined;
  let safeLength = 1;
  while (safeLength < 2 ** 30 && workOf(root, safeLength * 1.2) <= MAX_WORK) safeLength *= 1.2;
  return { regex: new RegExp(sourceOf(root), ignoreCase ? "giu" : "gu"), safeLength };
}

/** Finds, without moving past it, what every match starts with: `\bfn \w` for `\bfn \w+\(`. */
export function openingOf(root: Node): RegExp | undefined {
  const isPlain = (node: Node) =>
    nodesOf(node).every(({ kind }) => kind !== "repeat" && kind !== "backreference");
  const opening = (node: Node): Node[] => {
    if (isPlain(node)) return [node];
    if (node.kind === "group" || node.kind === "repeat" && node.min > 0) return opening(node.body);
    if (node.kind !== "sequence") return [];
    const stop = node.parts.findIndex((part) => !isPlain(part));
    return [...node.parts.slice(0, stop), ...opening(node.parts[stop])];
  };
  const body: Node = { kind: "sequence", parts: opening(root).slice(0, MAX_CLUE_CHARACTERS) };
  if (body.parts.length === 0) return undefined;
  return nativeForm({ kind: "lookaround", body, isBehind: false, isNegated: false })?.regex;
}

/** A bound on the steps at one offset, for a text of this length. */
function workOf(root: Node, length: number): number {
  const measure = (node: Node): { ways: number; steps: number } => {
    switch (node.kind) {
      case "character":
      case "assertion":
        return { ways: 1, steps: 1 };
      case "backreference":
        return { ways: 1, steps: length };
      case "group":
        return measure(node.body);
      case "lookaround":
        return { ways: 1, steps: measure(node.body).steps };
      case "choice":
        return node.parts.map(measure)
          .reduce((a, b) => ({ ways: a.ways + b.ways, steps: a.steps + b.steps }));
      case "sequence":
        // Each way through one part is followed by all the steps of the next.
        return node.parts.map(measure).reduce(
          (a, b) => ({ ways: a.ways * b.ways, steps: a.steps + a.ways * b.steps }),
          { ways: 1, steps: 1 },
        );
      case "repeat": {
        const { ways, steps } = measure(node.body);
        const turns = Math.min(node.max, node.min + length);
        const waysAtMost = ways ** turns;
        return {
          ways: (turns - node.min + 1) * waysAtMost,
          steps: (turns + 1) * waysAtMost * steps,
        };
      }
    }
  };
  return measure(root).steps;
}

function sourceOf(node: Node): string {
  switch (node.kind) {
    case "character":
    case "assertion":
      // A digit after \0 would join it.
      return node.source === "\\0" ? "\\x00" : node.source;
    case "backreference":
      return `(?:\\${node.group})`;
    case "group":
      return `(${sourceOf(node.body)})`;
    case "lookaround":
      return `(?${node.isBehind ? "<" : ""}${node.isNegated ? "!" : "="}${sourceOf(node.body)})`;
    case "choice":
      return `(?:${node.parts.map(sourceOf).join("|")})`;
    case "sequence":
      return node.parts.map(sourceOf).join("");
    case "repeat": {
      const max = node.max === Infinity ? "" : node.max;
      return `(?:${sourceOf(node.body)}){${node.min},${max}}${node.isLazy ? "?" : ""}`;
    }
  }
}

/** Finds plain text that every match holds: `foo|bar` for `\w+(foo|bar)\(`. */
export function clueOf(root: Node): RegExp | undefined {
  const source = clues(root).join("|");
  const ignoreCase = nodesOf(root).some((node) => node.kind === "character" && node.ignoreCase);
  if (source === "" || source.length > MAX_CLUE_LENGTH) return undefined;
  return new RegExp(source, ignoreCase ? "giu" : "g");
}

/** The clue as text, if it is one word or phrase in one letter case. */
export function plainTextOf(clue: RegExp): string | undefined {
  const isPlain = !clue.ignoreCase && /^(?:[^\\|]|\\\W)*$/.test(clue.source);
  return isPlain ? clue.source.replace(/\\(\W)/g, "$1") : undefined;
}

/** Sources, of which each match holds one. Empty if there are none. */
function clues(node: Node): string[] {
  if (node.kind === "group" || node.kind === "repeat" && node.min > 0) return clues(node.body);
  if (node.kind === "choice") {
    const each = node.parts.map(clues);
    return each.every((sources) => sources.length > 0) ? each.flat() : [];
  }
  if (node.kind !== "sequence") return [];
  const shortest = (sources: string[]) =>
    sources.reduce((least, { length }) => Math.min(least, length), sources[0]?.length ?? 0);
  let best: string[] = [];
  let run: string[] = [];
  for (const part of node.parts) {
    const isPlain = part.kind === "character" && part.isLiteral && !/[\r\n]/.test(part.source);
    run = isPlain ? [...run, part.source].slice(-MAX_CLUE_CHARACTERS) : [];
    const found = isPlain ? [run.join("")] : clues(part);
    if (shortest(found) > shortest(best)) best = found;
  }
  return best;
}

/** A pattern that matches the same texts with less work: `foo\w` for `.*foo\w+`. */
export function trimmed(root: Node): Node {
  if (nodesOf(root).some(({ kind }) => kind === "backreference")) return root;
  if (root.kind === "choice") return { ...root, parts: root.parts.map(trimmed) };
  if (root.kind !== "sequence") return root;
  const isNeeded = (node: Node) => node.kind !== "repeat" || node.min > 0;
  const [first, last] = [root.parts.findIndex(isNeeded), root.parts.findLastIndex(isNeeded)];
  const parts = root.parts.slice(first, last + 1).map((part, i) =>
    part.kind === "repeat" && (i === 0 || i === last - first) ? { ...part, max: part.min } : part
  );
  return { ...root, parts };
}
