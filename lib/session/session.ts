import { resolve } from "node:path";
import { disk } from "../fs/disk.ts";
import { failureOf } from "../fs/file_system.ts";
import { WorkTree } from "../fs/work_tree.ts";
import { failed } from "../script/outcomes.ts";
import type { HostTranslation, TargetAlias } from "../script/result.ts";
import { announceRejections, runScript, type ScriptOptions } from "../script/run.ts";
import { exceeds, inputFault, MIB } from "../text/limits.ts";
import { foldNotes } from "../text/note.ts";
import { aliasRelations, currentRows, followAliases, unchained } from "./aliases.ts";
import { isRecoverable, retarget, withHandles } from "./retarget.ts";
import { RequestError } from "../fs/request_error.ts";
import {
  parseState,
  serializeState,
  type SessionState,
  type WorkspaceState,
} from "./session_state.ts";

// Past each of these the oldest is forgotten.
const MAX_WORKSPACES = 16;
const MAX_ALIASES = 4096;
const MAX_UNCONFIRMED = 16;
const MAX_RETAINED_BYTES = 4 * MIB;

type Goal = "apply" | "translate";

/**
 * Runs scripts with a memory, kept apart for each root. A row or range that an earlier script
 * replaced is followed to its replacement, and a script rejected only for stale rows can be mended
 * without resending its values. Await each call before making the next.
 */
export class Session {
  #state: SessionState = { id: crypto.randomUUID(), calls: 0, workspaces: [] };
  #unconfirmed: { root: string; report: string; aliases: TargetAlias[] }[] = [];

  /** The session that {@linkcode Session.serialize} saved. Throws if `text` is anything else. */
  static restore(text: string): Session {
    const session = new Session();
    session.#state = parseState(text);
    return session;
  }

  /** The confirmed aliases and the last rejected script, as versioned JSON. */
  serialize(): string {
    return serializeState(this.#state);
  }

  /** Like {@linkcode applyForHost}. The commit confirms the script's aliases. */
  apply(script: string, options: ScriptOptions = {}): Promise<HostTranslation> {
    return this.#run(script, "apply", options);
  }

  /** Like {@linkcode translateForHostAt}. Its aliases wait for {@linkcode Session.confirm}. */
  translate(script: string, options: ScriptOptions = {}): Promise<HostTranslation> {
    return this.#run(script, "translate", options);
  }

  /**
   * Tells the session that a translated patch was applied, by handing back its report. Returns
   * false, and confirms nothing, unless `output` equals the report of a recent translation.
   */
  confirm(output: string, options: Pick<ScriptOptions, "root"> = {}): boolean {
    const root = options.root === undefined ? undefined : realRoot(options.root);
    const index = this.#unconfirmed.findLastIndex((pending) =>
      pending.report === output && (root ?? pending.root) === pending.root
    );
    if (index < 0) return false;
    const [pending] = this.#unconfirmed.splice(index, 1);
    keepAliases(this.#workspace(pending.root), pending.aliases);
    return true;
  }

  /** Swaps the targets of `payload` into the last rejected script, and runs that again. */
  async recover(
    payload: string,
    options: ScriptOptions & { translate?: boolean } = {},
  ): Promise<HostTranslation> {
    const root = realRoot(options.root);
    const rejected = this.#state.workspaces.find((known) => known.root === root)?.rejected;
    try {
      if (!rejected) throw new RequestError("there is no rejected script to recover in this root");
      const script = retarget(rejected.script, payload);
      return await this.#run(script, options.translate ? "translate" : "apply", options, rejected);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { ...failed("evaluated", error.message), attempt: options.attempt };
    }
  }

  async #run(
    written: string,
    goal: Goal,
    options: ScriptOptions,
    chain?: WorkspaceState["rejected"],
  ): Promise<HostTranslation> {
    const workspace = this.#workspace(realRoot(options.root));
    const call = ++this.#state.calls;
    const attempt = {
      sessionId: this.#state.id,
      chainId: chain?.chainId ?? `chain-${call}`,
      callId: `call-${call}`,
      number: (chain?.attempts ?? 0) + 1,
      recovery: chain !== undefined,
      ...options.attempt,
    };
    // A recovery's targets were read from the file as it is now.
    const aliases = chain || inputFault(written) ? [] : workspace.aliases;
    const { script, notes } = followAliases(written, aliases, currentRows(options));
    let result = await runScript(script, goal, { ...options, attempt, onRejection: undefined });
    result.notes = [...foldNotes(notes), ...result.notes];

    if (result.rejections.length > 0) {
      const relations = aliasRelations(written, workspace.aliases);
      for (const rejection of result.rejections) {
        rejection.targetAliasRelation = relations.get(rejection.command);
      }
      const isKept = (chain || isRecoverable(result)) && !exceeds(script, MAX_RETAINED_BYTES);
      const getsHandles = isKept && isRecoverable(result);
      const { chainId, number: attempts } = attempt;
      // A dry run must not cost the caller the handles in hand, unless it gives new ones.
      if (getsHandles || !options.dryRun) {
        workspace.rejected = isKept ? { script, chainId, attempts } : undefined;
      }
      if (getsHandles) result = withHandles(result, script);
      announceRejections(result, options);
    } else if (!options.dryRun) this.#remember(workspace, goal, result);
    return result;
  }

  #remember(workspace: WorkspaceState, goal: Goal, result: HostTranslation): void {
    const { report, targetAliases: aliases } = result;
    if (goal === "apply" && (report || result.affectedPaths.length > 0)) {
      keepAliases(workspace, aliases);
    } else if (report) {
      const pending = { root: workspace.root, report, aliases: aliases.slice(-MAX_ALIASES) };
      this.#unconfirmed = [...this.#unconfirmed, pending].slice(-MAX_UNCONFIRMED);
    }
  }

  #workspace(root: string): WorkspaceState {
    const { workspaces } = this.#state;
    const workspace = workspaces.find((known) => known.root === root) ?? { root, aliases: [] };
    const others = workspaces.filter((known) => known !== workspace);
    this.#state.workspaces = [...others, workspace].slice(-MAX_WORKSPACES);
    return workspace;
  }
}

/** Files have changed, so the rejected script is out of date too. */
function keepAliases(workspace: WorkspaceState, aliases: readonly TargetAlias[]): void {
  workspace.aliases = workspace.aliases.concat(unchained(aliases)).slice(-MAX_ALIASES);
  workspace.rejected = undefined;
}

/** A root that cannot be resolved keeps its name here, and fails where the script runs. */
function realRoot(root = "."): string {
  let real = resolve(root);
  failureOf(() => real = new WorkTree(disk, root).root);
  return real;
}
