// Claude Code lists its directories as roots, but gives an isolated subagent's calls the roots of
// the whole session. Its permission rules never reach a server, which has to read them itself.
import { basename } from "node:path";
import { innermostOf, type Repository, type Survey, type Worktree } from "../survey.ts";
import { rulesOfClaude } from "./claude_rules.ts";
import type { Caller, Terms } from "./terms.ts";

const OTHER_CLIENTS = /codex|cursor|gemini|visual studio code/i;

export interface Surroundings {
  /** Where the server was started, and where this call's paths start. */
  start: string;
  root: string;
  /** The one around the root. */
  repository?: Repository;
  startedAt: number;
}

/** A wrapper or a proxy can hide the name, so only another client's name rules Claude Code out. */
export function canBeClaude({ name }: Caller): boolean {
  return !OTHER_CLIENTS.test(name);
}

/** Claude Code puts its working directory first, and then those that were added. */
export function listsDirectoryFirst({ name }: Caller): boolean {
  return name === "claude-code";
}

export async function termsOfClaude(
  { roots }: Caller,
  { start, root, repository, startedAt }: Surroundings,
  survey: Survey,
): Promise<Terms> {
  const { top, main, checkouts = [], worktrees = [] } = repository ?? {};
  const told = roots && innermostOf(checkouts, roots[0]);
  const canHoldCaller = (worktree: Worktree) =>
    isMadeByClaude(worktree)
      ? !roots || worktree.top === told || isForSubagent(worktree)
      : worktree.madeAt >= startedAt; // A hook can make a subagent's worktree anywhere.
  const others = worktrees.filter((worktree) => worktree.top !== top && canHoldCaller(worktree));
  const projects = [...new Set([start, root, top ?? root, main ?? root])];
  return {
    reach: [...roots ?? [root], ...others.filter(isMadeByClaude).map(({ top }) => top)],
    otherCheckouts: others.map(({ top }) => top),
    ...await rulesOfClaude(projects, checkouts, survey),
  };
}

function isMadeByClaude({ top, lock = "" }: Worktree): boolean {
  return top.includes("/.claude/worktrees/") || lock.startsWith("claude ");
}

function isForSubagent({ top, lock = "" }: Worktree): boolean {
  return basename(top).startsWith("agent-") || lock.startsWith("claude agent ");
}
