import { add, patchOf, remove, row, update } from "../../lib/testing/inputs.ts";
import { joinLines } from "../../lib/text/escape.ts";
import { EXECUTABLE } from "../run.ts";
import { formatCost, type Job, printRow, race } from "./timing.ts";
import { sampleLines, times, workload } from "./workloads.ts";

type Case = Omit<Job, "command"> & { flags?: string[] };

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
    return onFile(lines, times(k * 1000, (i) => `add ${row(i + 2, "moved")} "x"`));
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
};

/** What ten times the work costs, in each way that work can grow. */
export async function benchGrowth(): Promise<void> {
  printRow("", ["usual", "tenfold", "time", "bytes printed"]);
  for (const [name, make] of Object.entries(CASES)) {
    const jobs = [1, 10].map(make)
      .map(({ flags = [], ...job }) => ({ ...job, command: [EXECUTABLE, ...flags] }));
    const [usual, tenfold] = await race(jobs, RUNS);
    const ratio = `${(tenfold.ms / usual.ms).toFixed(1)}x`;
    printRow(name, [formatCost(usual), formatCost(tenfold), ratio, String(tenfold.printed)]);
  }
}
