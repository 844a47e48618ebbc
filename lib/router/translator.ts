import type { EditResult } from "../engine/result.ts";
import type { Workspace } from "../engine/workspace.ts";
import { renderNotes } from "../answer/note.ts";
import type { CarrierContent } from "./carrier.ts";
import { climbs, obstacleTo, sideEffectsOf } from "./patch_limits.ts";
import { RECOVER_TOOL, type ToolCall } from "./protocol.ts";

const OPTIONS = { translate: "apply-patch", keepChanges: true } as const;
const ADVICE = "nothing was changed; do that part with a shell command";

export interface TranslatedCall {
  content: CarrierContent;
  /** Why the call was refused. Empty if it was not. */
  reasons: string[];
  aliasRelations: string[];
  /** What confirms the aliases of a call that was not refused. */
  report?: string;
}

/** Turns the calls of one conversation in one directory into patches, one call at a time. */
export class Translator {
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly workspace: Workspace, private readonly isBehindSymlink: boolean) {}

  async translate(call: ToolCall): Promise<TranslatedCall> {
    const method = call.name === RECOVER_TOOL ? "recover" : "edit";
    const result = await this.#inTurn(() => this.workspace[method](call.input, OPTIONS));
    return result.succeeded ? this.#accepted(call, result) : rejected(call, result);
  }

  confirm(report: string): Promise<boolean> {
    return this.#inTurn(() => this.workspace.confirm(report));
  }

  #accepted(call: ToolCall, { patch = "", changes = [], ...result }: EditResult): TranslatedCall {
    const obstacle = this.isBehindSymlink && climbs(patch)
      ? 'follow ".." out of a working directory that is behind a symlink'
      : changes.map(obstacleTo).find(Boolean);
    if (obstacle) {
      return refused(call, "translated-failure", `a patch cannot ${obstacle}; ${ADVICE}`);
    }
    const { text, detail } = result;
    const notes = renderNotes([...result.notes, ...sideEffectsOf(changes)]);
    const report = detail.dialect === "script" ? detail.report : text;
    return { content: { call, patch, text, notes }, reasons: [], aliasRelations: [], report };
  }

  #inTurn<T>(use: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(use);
    // The queue must not hold on to a result, which has the content of files.
    this.#queue = result.then(() => {}, () => {});
    return result;
  }
}

/** The router's own refusal of a call. */
export function refused(call: ToolCall, reason: string, message: string): TranslatedCall {
  const content = { call, patch: "", text: `hpatch: ${message}\n`, notes: "" };
  return { content, reasons: [reason], aliasRelations: [] };
}

function rejected(call: ToolCall, { text, notes, detail }: EditResult): TranslatedCall {
  if (detail.dialect !== "script") {
    return refused(call, "script-syntax", "this tool takes a script, not a patch or a diff");
  }
  const advice = detail.outcome.stage === "translated"
    ? `hpatch: this tool has no flags; ${ADVICE}\n`
    : "";
  return {
    content: { call, patch: "", text: text + advice, notes: renderNotes(notes) },
    reasons: detail.failures.map(({ reason }) => reason),
    aliasRelations: detail.rejections.flatMap((one) => one.targetAliasRelation ?? []),
  };
}
