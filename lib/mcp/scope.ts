// Where one call works, and what it may touch. A server outlives its client's moves, is shared by
// its subagents and runs outside its sandbox, so this is settled afresh for each call.
import { isAbsolute, join, relative, resolve } from "node:path";
import type { ClientLimits, Permissions } from "../fs/permissions.ts";
import { RequestError } from "../fs/request_error.ts";
import type { Environment } from "../fs/system.ts";
import { canBeClaude, listsDirectoryFirst, termsOfClaude } from "./clients/claude.ts";
import { directoryOfCodex, isCodex, termsOfCodex } from "./clients/codex.ts";
import type { Caller, Terms } from "./clients/terms.ts";
import { guardSettings } from "./own_settings.ts";
import { innermostOf, type Repository, Survey } from "./survey.ts";

/** How the server was started. */
export interface Setup {
  root: string;
  /** The root was given as `--root`, and is never left. */
  isRootFixed: boolean;
  permissions: Permissions;
  environment: Environment;
  startedAt: number;
}

export interface Scope {
  root: string;
  permissions: Permissions;
  limits: ClientLimits;
}

/** `cwd` is the caller's own word on where it is. Throws a `RequestError` if that cannot be. */
export async function scopeOf(given: Caller, setup: Setup, cwd?: string): Promise<Scope> {
  const survey = new Survey(setup.environment);
  const caller = { ...given, roots: given.roots?.map((root) => survey.real(root)) };
  const start = survey.real(setup.root);
  const root = setup.isRootFixed ? start : survey.real(directoryOf(caller, start));
  const repository = survey.repositoryAround(root);
  const project = repository?.top ?? root;

  let terms: Terms = { reach: caller.roots ?? [root] };
  if (isCodex(caller)) terms = termsOfCodex(caller, project, survey);
  else if (canBeClaude(caller)) {
    terms = await termsOfClaude(caller, { ...setup, start, root, repository }, survey);
  }
  const { otherCheckouts = [], settingsFiles: files = [] } = terms;
  const reach = setup.isRootFixed ? [root] : terms.reach;
  const choices = [root, ...otherCheckouts.filter((checkout) => innermostOf(reach, checkout))];
  const isAmbiguous = cwd === undefined && otherCheckouts.length > 0;
  const chosen = cwd === undefined ? root : survey.real(resolve(root, cwd));
  if (cwd !== undefined && !(isAbsolute(cwd) && choices.includes(chosen))) {
    throw new RequestError(`cwd must be ${choices.join(" or ")}`);
  }

  const flags = anchored(setup.permissions, start, choices, repository);
  const named = (flags.allowWrite ?? []).flatMap((path) => [path, survey.real(path)]);
  const projects = [...new Set([start, project, ...choices])];
  const settings = guardSettings({ projects, files, named, open: [...reach, ...named] }, survey);
  return {
    root: chosen,
    permissions: {
      ...flags,
      allowRead: flags.allowRead ?? reach,
      // What is listed for writing can be read, which would undo an --allow-read.
      allowWrite: flags.allowWrite ?? (flags.allowRead ? undefined : reach),
    },
    limits: {
      veto: (...access) => terms.veto?.(...access) ?? settings(...access),
      whyAbsolute: isAmbiguous ? whyAbsolute(choices) : undefined,
    },
  };
}

function directoryOf(caller: Caller, start: string): string {
  const { roots = [start] } = caller;
  if (isCodex(caller)) return directoryOfCodex(caller) ?? start;
  return !listsDirectoryFirst(caller) && roots.includes(start) ? start : roots[0];
}

function whyAbsolute(choices: readonly string[]): string {
  return "a relative path has several meanings, as agents work in worktrees of this repository; " +
    "send absolute paths, or add the argument cwd, with the one that you work in: " +
    choices.join(" or ");
}

/** The flags with absolute paths. `--deny-write=vendor` means each checkout's own vendor. */
function anchored(
  flags: Permissions,
  start: string,
  inUse: readonly string[],
  repository?: Repository,
): Permissions {
  const { checkouts = [] } = repository ?? {};
  const first = innermostOf(checkouts, start);
  const startIn = (place: string) =>
    first ? join(innermostOf(checkouts, place)!, relative(first, start)) : start;
  const from = (folders: string[], paths?: readonly string[]) =>
    paths && [...new Set(folders.flatMap((folder) => paths.map((path) => resolve(folder, path))))];
  const everywhere = [start, ...inUse, ...checkouts.map(startIn)];
  return {
    allowRead: from(inUse.map(startIn), flags.allowRead),
    allowWrite: from(inUse.map(startIn), flags.allowWrite),
    denyRead: from(everywhere, flags.denyRead),
    denyWrite: from(everywhere, flags.denyWrite),
  };
}
