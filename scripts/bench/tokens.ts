// What real edits cost a model, in tokens: with hpatch, with string replacement and with apply_patch.
// Each way reads the same lines, replaces the same whole lines, and is answered by its tool.
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { openWorkspace } from "../../lib/mod.ts";
import { inTree, isolatedIn, readTree } from "../../lib/testing/tree.ts";
import { type Difference, groupNearby, hunkLines, surround } from "../../lib/text/diff.ts";
import type { Span } from "../../lib/text/document.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { CONTEXT, type RealEdit, realEdits } from "../measure/real_edits.ts";
import { printRow } from "./timing.ts";

const LINES_READ_AROUND = 30;
const MAX_CHANGED_LINES = 100;
/** A token that a model writes costs about five times what one that it reads does. */
const PRICE_OF_WRITING = 5;

/** The texts that pass between a model and its tool. */
interface Exchange {
  read: string;
  written: string;
  answer: string;
}

interface Change {
  path: string;
  old: string[];
  fresh: string[];
  differences: Difference[];
}

const WAYS: Record<string, (change: Change) => Exchange | Promise<Exchange>> = {
  "hpatch --agent": (change) => withScript(change, true),
  "hpatch with rows": (change) => withScript(change, false),
  "string replacement": withReplacement,
  "apply_patch": withPatch,
};

export async function benchTokens(): Promise<void> {
  const changes = await smallChanges();
  printRow(`mean of ${changes.length} changes`, ["read", "written", "answer", "cost"]);
  for (const [name, way] of Object.entries(WAYS)) {
    const sums = [0, 0, 0];
    for (const change of changes) {
      const { read, written, answer } = await way(change);
      for (const [i, text] of [read, written, answer].entries()) {
        sums[i] += encode(text, { disallowedSpecial: new Set() }).length;
      }
    }
    const cost = sums[0] + PRICE_OF_WRITING * sums[1] + sums[2];
    printRow(name, [...sums, cost].map((sum) => (sum / changes.length).toFixed(0)));
  }
}

/** All the differences of one file make a change. Line ends that one of the ways would alter are out. */
async function smallChanges(): Promise<Change[]> {
  const files = new Map<string, RealEdit>();
  for await (const edit of realEdits()) {
    const differences = [...files.get(edit.path)?.differences ?? [], ...edit.differences];
    files.set(edit.path, { ...edit, differences });
  }
  const size = ({ start, end }: Span) => end - start;
  return [...files.values()].filter(({ before, after, differences }) =>
    [before, after].every(({ content }) => /^[^\r\uFEFF]+\n$/.test(content)) &&
    differences.reduce((sum, one) => sum + size(one.before) + size(one.after), 0) <=
      MAX_CHANGED_LINES
  ).map(({ path, before, after, differences }) => ({
    path,
    old: before.lines(),
    fresh: after.lines(),
    differences,
  }));
}

function stretchesRead({ old, differences }: Change): Span[] {
  return groupNearby(differences, LINES_READ_AROUND).map((group) =>
    surround(group, LINES_READ_AROUND, old.length)
  );
}

/** The script is run, and has to give the new file. */
function withScript(change: Change, agent: boolean): Promise<Exchange> {
  const { path, old, fresh, differences } = change;
  return inTree({ [path]: joinLines(old) }, async (root) => {
    const history = isolatedIn(root).HPATCH_STATE_DIR;
    const workspace = openWorkspace({ root, agent, history, maxBytes: Infinity });
    const names = new Map<number, string>();
    let read = "";
    for (const { start, end } of stretchesRead(change)) {
      const { text, rows = [] } = await workspace.read({ path, start: start + 1, end });
      for (const { line, hash } of rows) {
        names.set(line! - 1, agent ? `${line}` : `${line}:${hash}`);
      }
      read += text;
    }
    const commands = differences.map(({ before: { start, end }, after }) => {
      const added = fresh.slice(after.start, after.end);
      const value = added.length === 1 && added[0]
        ? JSON.stringify(added[0])
        : `<<PATCH\n${joinLines(added)}PATCH`;
      if (start === end) {
        return start > 0
          ? `after ${names.get(start - 1)} ${value}`
          : `before ${names.get(0)} ${value}`;
      }
      const lines = [...new Set([start, end - 1])].map((line) => names.get(line)).join("..");
      return added.length === 0 ? `delete ${lines}` : `type ${lines} ${value}`;
    });
    const written = joinLines([agent ? read.split("\n")[0] : `in ${path}`, ...commands]);
    // How often a good edit is refused is the business of measure:replay.
    const { text, notes } = await workspace.edit(written, { accept: "all" });
    if (readTree(root)[path] !== joinLines(fresh)) throw new Error(`${path} went wrong: ${text}`);
    return { read, written, answer: text + joinLines(notes.map(({ message }) => message)) };
  });
}

/** One call for each difference, with just enough whole lines around it to match once. */
function withReplacement(change: Change): Exchange {
  const { path, old, fresh, differences } = change;
  const whole = joinLines(old);
  const calls = differences.map(({ before, after }) => {
    let { start, end } = before;
    while (start === end || whole.split(joinLines(old.slice(start, end))).length > 2) {
      const growsUp = end === old.length || (start > 0 && before.start - start <= end - before.end);
      if (growsUp) start--;
      else end++;
    }
    const replacement = [
      ...old.slice(start, before.start),
      ...fresh.slice(after.start, after.end),
      ...old.slice(before.end, end),
    ];
    return `${path}\nold_string\n${joinLines(old.slice(start, end))}new_string\n${
      joinLines(replacement)
    }`;
  });
  const numbered = stretchesRead(change).flatMap(({ start, end }) =>
    old.slice(start, end).map((line, i) => `${start + i + 1}\t${line}`)
  );
  return {
    read: joinLines(numbered),
    written: calls.join(""),
    answer: `Updated ${path}.\n`.repeat(calls.length),
  };
}

/** A model that writes patches reads without line numbers. */
function withPatch(change: Change): Exchange {
  const { path, old, fresh, differences } = change;
  const hunks = groupNearby(differences, CONTEXT).flatMap((group) => [
    "@@",
    ...hunkLines(group, surround(group, CONTEXT, old.length)).map(({ sign, index }) =>
      sign + (sign === "+" ? fresh : old)[index]
    ),
  ]);
  return {
    read: joinLines(stretchesRead(change).flatMap(({ start, end }) => old.slice(start, end))),
    written: joinLines(["*** Begin Patch", `*** Update File: ${path}`, ...hunks, "*** End Patch"]),
    answer: `Success. Updated the following files:\nM ${path}\n`,
  };
}
