import type { Workspace } from "../engine/workspace.ts";
import type { Json } from "../text/json.ts";
import { MIB } from "../text/limits.ts";
import { sum } from "../text/lists.ts";
import {
  type CarrierContent,
  carrierOf,
  contentOf,
  wasDelivered,
  wordsOfCodex,
} from "./carrier.ts";
import type { Metrics } from "./metrics.ts";
import { type CallItem, isCall, isOurs, type Mode, type ToolCall } from "./protocol.ts";
import { Recent } from "./recent.ts";
import { type TranslatedCall, Translator } from "./translator.ts";

// Past each of these, what was used longest ago is forgotten.
const MAX_WORKSPACES = 64;
const MAX_CALL_CHARACTERS = 32 * MIB;
/** What it costs to remember a call, beside its texts. */
const CALL_OVERHEAD = 1024;

const FORGOTTEN = "hpatch: this call changed nothing, and the router no longer has its answer\n";

/** A conversation, and the directory that it is in: as Codex names it, and as a location. */
export interface Place {
  /** Subagents share it, and can inherit their parent's calls. */
  session: string;
  /** Each agent has its own, and so its own aliases and rejected script. */
  thread: string;
  directory: string;
  location: string;
}

export interface Restoration {
  changed: Json[];
  /** Call it once the request has been sent on whole. No report is counted twice. */
  countReports(): void;
}

/** A call that this router has carried. */
interface Carried {
  content: CarrierContent;
  carrier: ToolCall;
  /** The report whose aliases wait for Codex's word that the patch was applied. */
  unconfirmed?: { place: Place; report: string };
  isUncounted: boolean;
}

/** All that the router remembers: a session for each place, and the calls that it has carried. */
export class Conversations {
  #translators = new Recent<Translator>(MAX_WORKSPACES);
  #calls = new Recent<Carried>(MAX_CALL_CHARACTERS, weightOf);

  constructor(
    private readonly open: (location: string) => Workspace,
    private readonly metrics: Metrics,
  ) {}

  translate(place: Place, call: ToolCall): Promise<TranslatedCall> {
    const key = keyOf(place);
    const { directory, location } = place;
    const translator = this.#translators.get(key) ??
      this.#translators.set(key, new Translator(this.open(location), directory !== location));
    return translator.translate(call);
  }

  /** Counts and remembers a call, and gives the carrier for Codex. */
  carry(place: Place, mode: Mode, callId: string, translation: TranslatedCall): ToolCall {
    const { content, report, reasons, aliasRelations } = translation;
    const { metrics } = this;
    metrics.calls++;
    metrics.tally("rejections", new Set(reasons));
    metrics.tally("aliasRelations", aliasRelations);
    metrics.countTokens("scripts", content.call.input);
    metrics.countTokens("patches", content.patch);
    const carrier = carrierOf(content, mode);
    const unconfirmed = report === undefined ? undefined : { place, report };
    const carried = { content, carrier, unconfirmed, isUncounted: report !== undefined };
    this.#calls.set(`${place.session}\n${callId}`, carried);
    return carrier;
  }

  /** Turns the carriers among `items` back into the model's calls, and their outputs into reports. */
  async restore(session: string, items: readonly Json[]): Promise<Restoration> {
    const calls = new Map<unknown, Carried>();
    const [changed, delivered]: [Json[], Carried[]] = [[], []];
    for (const item of items) {
      const carried = isCall(item)
        ? this.#recognise(session, item)
        : item.type === "custom_tool_call_output" && calls.get(item.call_id);
      if (!carried) continue;
      changed.push(item);
      if (isCall(item)) {
        calls.set(item.call_id, carried);
        Object.assign(item, carried.content.call);
      } else if (restoreOutput(item, carried)) {
        delivered.push(carried);
        if (carried.unconfirmed) await this.#confirm(carried);
      }
    }
    return { changed, countReports: () => delivered.forEach((carried) => this.#count(carried)) };
  }

  /** An altered carrier is not recognised, so the model sees it as it is. */
  #recognise(session: string, item: CallItem): Carried | undefined {
    const carrier = { name: item.name, input: item.input };
    const known = this.#calls.get(`${session}\n${item.call_id}`);
    if (known) {
      const isIntact = known.carrier.name === carrier.name && known.carrier.input === carrier.input;
      return isIntact ? known : undefined;
    }
    const content = isOurs(item)
      ? { call: carrier, patch: "", text: FORGOTTEN, notes: "" }
      : contentOf(carrier);
    return content && { content, carrier, isUncounted: false };
  }

  async #confirm(carried: Carried): Promise<void> {
    const { place, report } = carried.unconfirmed!;
    carried.unconfirmed = undefined;
    await this.#translators.get(keyOf(place))?.confirm(report);
  }

  #count(carried: Carried): void {
    if (carried.isUncounted) this.metrics.countTokens("reports", carried.content.text);
    carried.isUncounted = false;
  }
}

/** Returns whether the output now is the router's answer, and not Codex's. */
function restoreOutput(item: Json, { content, carrier }: Carried): boolean {
  const isDelivered = wasDelivered(content, carrier, item.output);
  item.output = isDelivered ? content.text + content.notes : wordsOfCodex(content, item.output);
  return isDelivered;
}

function keyOf({ session, thread, directory, location }: Place): string {
  return JSON.stringify([session, thread, directory, location]);
}

function weightOf({ content: { call, patch, text, notes }, carrier }: Carried): number {
  return CALL_OVERHEAD +
    sum([call.input, patch, text, notes, carrier.input], ({ length }) => length);
}
