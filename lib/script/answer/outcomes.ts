import type { Outcome } from "../../change/plan.ts";
import { escapeControls, joinLines } from "../../text/escape.ts";
import { type CommandFault, renderFaults, toFailure, toRejections } from "../fault.ts";
import type { HostTranslation } from "../result.ts";

/** The result of a failure that is no command's fault. */
export function failed(
  stage: HostTranslation["outcome"]["stage"],
  ...lines: string[]
): HostTranslation {
  return {
    ...blankResult(),
    diagnostic: `hpatch: ${joinLines(lines.map(escapeControls))}`,
    outcome: { stage, status: stage === "evaluated" ? "rejected" : "failed" },
    failures: [{ reason: `${stage}-failure`, scope: "new-transaction", suggestion: "" }],
  };
}

export function rejected(faults: readonly CommandFault[]): HostTranslation {
  const failures = faults.map(toFailure);
  if (faults[0].reason === "language-syntax" && faults[0].command !== faults.at(-1)!.command) {
    for (const failure of failures) failure.scope = "multi-command";
  }
  const rejections = faults.flatMap(toRejections);
  return { ...blankResult(), diagnostic: renderFaults(faults), failures, rejections };
}

export function blankResult(): HostTranslation {
  return {
    dialect: "script",
    report: "",
    diagnostic: "",
    outcome: { stage: "evaluated", status: "rejected" },
    change: { files: 0, alreadySatisfied: false, applied: false },
    patchSummary: { files: 0, bytes: 0 },
    failures: [],
    rejections: [],
    targetAliases: [],
    affectedPaths: [],
    notes: [],
  };
}

/** The engine's view of a result. */
export function outcomeOf(
  detail: HostTranslation,
  tree: Outcome<unknown>["tree"] = detail.change.applied ? "changed" : "unchanged",
): Outcome<HostTranslation> {
  const { report, diagnostic, changedPaths = [], notes } = detail;
  const succeeded = diagnostic === "";
  return { succeeded, tree, text: report + diagnostic, changedPaths, notes, detail };
}
