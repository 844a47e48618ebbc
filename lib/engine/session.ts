import type { ScriptOptions } from "../script/dialect.ts";
import type { HostTranslation } from "../script/result.ts";
import { ScriptSession } from "../session/script_session.ts";
import { parseState, serializeState } from "../session/session_state.ts";
import { runEdit } from "./pipeline.ts";

/**
 * Runs scripts with a memory, kept apart for each root. A row or range that an earlier script
 * replaced is followed to its replacement, and a script rejected only for stale rows can be mended
 * without resending its values. Await each call before making the next.
 *
 * ```ts
 * import { Session } from "@hpatch/hpatch";
 * import assert from "node:assert";
 *
 * const root = await Deno.makeTempDir();
 * const session = new Session();
 * await session.apply('new hi.txt\ntype "hello\\n"', { root });
 * await session.apply('in hi.txt\ntype 1:2cf2 "good morning"', { root });
 * // The old row now stands for its replacement.
 * await session.apply('in hi.txt\ntype 1:2cf2 "good night"', { root });
 * assert.equal(await Deno.readTextFile(`${root}/hi.txt`), "good night\n");
 * await Deno.remove(root, { recursive: true });
 * ```
 */
export class Session {
  #session = new ScriptSession();

  /** The session that {@linkcode Session.serialize} saved. Throws if `text` is anything else. */
  static restore(text: string): Session {
    const session = new Session();
    session.#session = new ScriptSession(parseState(text));
    return session;
  }

  /** The aliases and the last rejected script, as versioned JSON. */
  serialize(): string {
    return serializeState(this.#session.state);
  }

  /** Like {@linkcode applyForHost}. The commit confirms the script's aliases. */
  async apply(script: string, options: ScriptOptions = {}): Promise<HostTranslation> {
    const settings = { ...options, translate: undefined };
    return (await runEdit(this.#session.scripts, script, settings)).detail;
  }

  /** Like {@linkcode translateForHostAt}. Its aliases wait for {@linkcode Session.confirm}. */
  async translate(script: string, options: ScriptOptions = {}): Promise<HostTranslation> {
    const settings = { ...options, translate: "apply-patch" } as const;
    return (await runEdit(this.#session.scripts, script, settings)).detail;
  }

  /**
   * Tells the session that a translated patch was applied, by handing back its report. Returns
   * false, and confirms nothing, unless `output` equals the report of a recent translation.
   */
  confirm(output: string, options: Pick<ScriptOptions, "root"> = {}): boolean {
    return this.#session.confirm(output, options.root);
  }

  /** Swaps the targets of `payload` into the last rejected script, and runs that again. */
  async recover(
    payload: string,
    options: ScriptOptions & { translate?: boolean } = {},
  ): Promise<HostTranslation> {
    const translate = options.translate ? "apply-patch" : undefined;
    return (await runEdit(this.#session.recoveries, payload, { ...options, translate })).detail;
  }
}
