import { openWorkspace, type Workspace } from "../../lib/mod.ts";
import { add, patchOf, remove, row, update } from "../../lib/testing/inputs.ts";
import { inTree, isolatedIn, stateBeside } from "../../lib/testing/tree.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { capture, EXECUTABLE } from "../run.ts";
import { type Cost, formatCost, type Job, median, printRow } from "./timing.ts";
import { type Kind, sampleLines, times, workload } from "./workloads.ts";

interface Case extends Omit<Job, "command"> {
  flags?: string[];
  /** Fills the history before the run that is timed. */
  prepare?: (workspace: Workspace) => Promise<unknown>;
}

const RUNS = 3;

function dialect(name: "script" | "patch", ...shape: Parameters<typeof workload>): Case {
  const work = workload(...shape);
  return { ...work, input: work[name] };
}

function onFile(lines: string[], commands: string[], rest: Partial<Case> = {}, name = "f"): Case {
  return {
    files: { [name]: joinLines(lines) },
    input: joinLines([`in ${name}`, ...commands]),
    ...rest,
  };
}

function rewrite(size: number, flags: string[]): Case {
  const lines = sampleLines("txt", size);
  const shuffled = times(size, (i) => lines[i * 7919 % size]);
  const range = `${row(1, lines[0])}..${row(size, lines.at(-1)!)}`;
  return onFile(lines, [`type ${range} ${JSON.stringify(joinLines(shuffled))}`], { flags });
}

function brokenSource(kind: "go" | "py" | "ts", errors: number): Case {
  const { files, script } = workload(kind, 1, errors * 50, errors);
  return { files, input: script.replaceAll("12 +", "12 + ) +"), code: 1 };
}

function oneHunk(size: number, old: string, code: number): Case {
  const files = { "f.py": joinLines(sampleLines("py", size)) };
  return { files, input: patchOf(update("f.py", old, "    rate = 0")), code };
}

/** A command for every fourth line of a file. */
function spread(count: number, command: (at: (offset: number) => string) => string): Case {
  const lines = sampleLines("txt", 4 * count).map((line) => `  ${line}`);
  const rowAt = (line: number) => row(line + 1, lines[line]);
  return onFile(lines, times(count, (i) => command((offset) => rowAt(4 * i + offset))));
}

function onAllLines(kind: Kind, size: number, commands: (range: string) => string[]): Case {
  const lines = sampleLines(kind, size).slice(1);
  const range = `${row(1, lines[0])}..${row(size - 1, lines.at(-1)!)}`;
  return onFile(lines, commands(range), {}, `f.${kind}`);
}

/** Replaces every fourth line, in hunks without context. */
function unified(lines: string[], files = 1): Case {
  const names = times(files, (i) => `f${i}`);
  const hunks = times(lines.length / 4, (i) => {
    return `@@ -${4 * i + 1} +${4 * i + 1} @@\n-${lines[4 * i]}\n+edited`;
  });
  return {
    files: Object.fromEntries(names.map((name) => [name, joinLines(lines)])),
    input: joinLines(names.flatMap((name) => [`--- a/${name}`, `+++ b/${name}`, ...hunks])),
  };
}

/** The file is read, and then each of some edits puts a line at its top. */
function afterEdits(edits: number, size: number, aimed: number, flags: string[] = []): Case {
  const lines = sampleLines("txt", size);
  const commands = times(aimed, (i) => `type ${row(size - 2 * i, lines[size - 2 * i - 1])} "x"`);
  const prepare = async (workspace: Workspace) => {
    await workspace.read({ path: "f" });
    for (let n = 0, top = lines[0]; n < edits; top = `top ${n++}`) {
      const { succeeded, text } = await workspace.edit(`in f\nbefore ${row(1, top)} "top ${n}"`);
      if (!succeeded) throw new Error(text);
    }
  };
  return onFile(lines, commands, { prepare, flags });
}

function undoOf({ files, input }: Case): Case {
  return { files, input: "", flags: ["undo"], prepare: (workspace) => workspace.edit(input) };
}

/** Each takes a scale, 1 or 10. */
const CASES: Record<string, (scale: number) => Case> = {
  "lines, script": (k) => dialect("script", "txt", 1, k * 100_000, 10),
  "lines, patch": (k) => dialect("patch", "txt", 1, k * 100_000, 10),
  "edits, script": (k) => dialect("script", "txt", 1, k * 20_000, k * 5000),
  "edits, patch": (k) => dialect("patch", "txt", 1, k * 20_000, k * 5000),
  "files, script": (k) => dialect("script", "txt", k * 500, 30, 2),
  "files, patch": (k) => dialect("patch", "txt", k * 500, 30, 2),
  "relocated rows": (k) => {
    const lines = ["moved", ...times(k * 10_000, (i) => `filler ${i % 100}`)];
    return onFile(lines, times(k * 1000, (i) => `before ${row(i + 2, "moved")} "x"`));
  },
  "stale rows": (k) => {
    const commands = times(k * 100, (i) => `type ${i * 100 + 1}:0000 "x"`);
    return onFile(sampleLines("txt", k * 10_000), commands, { code: 1 });
  },
  "matches of a literal": (k) =>
    onFile(sampleLines("txt", k * 20_000), [`type "north" ${k * 20_000} "south"`]),
  "identical lines, translated": (k) =>
    onFile(
      times(k * 10_000, () => "same"),
      times(k * 10, (i) => `type ${row(i * 1000 + 500, "same")} "x"`),
      { flags: ["--translate"] },
    ),
  "rewrite, translated": (k) => rewrite(k * 10_000, ["--translate"]),
  "rewrite, full view": (k) => rewrite(k * 2000, ["--view", "full"]),
  "one line of 5 MB": (k) => onFile([`${"x".repeat(k * 5e6)}end`], ['type "end" "END"']),
  "syntax errors, Go": (k) => brokenSource("go", k * 20),
  "syntax errors, Python": (k) => brokenSource("py", k * 20),
  "syntax errors, TypeScript": (k) => brokenSource("ts", k * 20),
  "instructions": (k) => ({
    files: {},
    input: patchOf(...times(k * 500, (i) => `${add(`f${i}`, "a")}\n${update(`f${i}`, "a", "b")}`)),
  }),
  "skipped instructions": (k) => ({
    files: {},
    input: patchOf(
      ...times(k * 500, (i) => update(`f${i}`, "a", "b")),
      ...times(k * 500, (i) => remove(`f${i}`)),
    ),
  }),
  "one hunk, found": (k) => oneHunk(k * 10_000, "    rate = 10 + 1999", 0),
  "one hunk, not found": (k) => oneHunk(k * 10_000, "    rate = nothing()", 1),
  "matches of all": (k) => onFile(sampleLines("txt", k * 20_000), ['type "north" all "south"']),
  "matches of a word": (k) => onFile(sampleLines("txt", k * 20_000), ['type word "at" all "by"']),
  "matches of a pattern": (k) =>
    onFile(sampleLines("txt", k * 20_000), ['type /rate (\\d+)/ all "$1 rate"']),
  "matches in one line": (k) => onFile(["ab ".repeat(k * 20_000)], ['type /a(b)/ all "$1"']),
  "patterns in ranges": (k) => spread(k * 500, (at) => `type ${at(0)}..${at(2)} /n.rth/ all "x"`),
  "files of an each": (k) => ({
    files: workload("txt", k * 200, 30, 1).files,
    input: 'each *.txt\ntype word "north" all "south"\n',
  }),
  "cuts and pastes": (k) => spread(k * 2000, (at) => `cut ${at(0)}\npaste ${at(3)} +1`),
  "lines cut and pasted": (k) =>
    onAllLines("txt", k * 20_000, (range) => [`cut ${range}`, "new g", "paste EOF"]),
  "indents": (k) => spread(k * 2000, (at) => `indent ${at(0)}..${at(1)} +1`),
  "lines indented, TypeScript": (k) => onAllLines("ts", k * 2000, (all) => [`indent ${all} +1`]),
  "hunks, unified": (k) => unified(sampleLines("txt", k * 10_000)),
  "identical hunks, unified": (k) => unified(times(k * 4000, () => "same")),
  "files, unified": (k) => unified(sampleLines("txt", 8), k * 200),
  "edits since a row was read": (k) => afterEdits(k * 20, 1000, 1),
  "rows read 5 edits ago": (k) => afterEdits(5, k * 10_000, k * 1000),
  "edits before an undo": (k) => afterEdits(k * 20, 1000, 0, ["undo"]),
  "lines undone": (k) => undoOf(dialect("script", "txt", 1, k * 20_000, k * 1000)),
  "files undone": (k) => undoOf(dialect("script", "txt", k * 200, 30, 2)),
};

/** The time is that of the processor, which a busy disk or machine changes least. */
function costOf({ files, input, flags = [], code = 0, prepare }: Case): Promise<Cost> {
  return inTree(files, async (root) => {
    await prepare?.(openWorkspace({ root, history: stateBeside(root) }));
    const result = await capture("time", ["-qf", "%U %S %M", EXECUTABLE, ...flags], input, {
      cwd: root,
      env: isolatedIn(root),
    });
    const { stdout, stderr } = result;
    if (result.code !== code) throw new Error(`hpatch went wrong: ${stderr.slice(0, 500)}`);
    const [user, system, kilobytes] = stderr.trimEnd().split("\n").at(-1)!.split(" ").map(Number);
    return { ms: 1000 * (user + system), mb: kilobytes / 1024, printed: (stdout + stderr).length };
  });
}

async function medianCost(work: Case): Promise<Cost> {
  const costs: Cost[] = [];
  while (costs.length < RUNS) costs.push(await costOf(work));
  return { ...costs[0], ms: median(costs.map(({ ms }) => ms)) };
}

/** What ten times the work costs, in each way that work can grow. */
export async function benchGrowth(): Promise<void> {
  printRow("", ["usual", "tenfold", "CPU time", "bytes printed"]);
  for (const [name, make] of Object.entries(CASES)) {
    const [usual, tenfold] = [await medianCost(make(1)), await medianCost(make(10))];
    const ratio = `${(tenfold.ms / usual.ms).toFixed(1)}x`;
    printRow(name, [formatCost(usual), formatCost(tenfold), ratio, String(tenfold.printed)]);
  }
}
