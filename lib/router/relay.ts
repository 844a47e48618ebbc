import { isObject, type Json, parseJson } from "../text/json.ts";
import type { Frame } from "./events.ts";
import { isCall, isOurs, parseFaithfully, type ToolCall } from "./protocol.ts";
import { refused, type TranslatedCall } from "./translator.ts";
import { UpstreamError } from "./upstream.ts";

const NOT_FIRST = "an edit must be the first call of its response, or it would be translated " +
  "against the files as they were before the earlier call; nothing was changed, so send it again";
const CUT_SHORT = "the call was cut short, so nothing was changed; send it again, or in parts";
const LAST_EVENTS = ["response.completed", "response.incomplete", "response.failed", "error"];

/** What a relay needs of its conversation. */
export interface Conversation {
  translate(call: ToolCall): Promise<TranslatedCall>;
  carry(callId: string, translation: TranslatedCall): ToolCall;
  log(message: string): void;
}

/** Passes one response on. A call to our tools is held back, and goes on as its carrier. */
export class Relay {
  /** The first event of each type, for each call that is still being written. */
  #held = new Map<unknown, Map<unknown, Json>>();
  #carriers = new Map<unknown, ToolCall>();
  #hasCall = false;

  /** Codex gives up on a stream that stays silent, so it hears from us every `keepAliveMs`. */
  constructor(private readonly conversation: Conversation, private readonly keepAliveMs: number) {}

  async *pass(frames: AsyncIterable<Frame>): AsyncGenerator<string> {
    let lastSent = Date.now();
    let cause = "ended its stream";
    try {
      for await (const frame of frames) {
        // An event that lacks its end could be that of the call.
        if (frame.isUnfinished && this.#held.size > 0) break;
        const text = await this.#rewrite(frame);
        if (text === "" && Date.now() - lastSent < this.keepAliveMs) continue;
        yield text || frameOf({ type: "keepalive" });
        if (frame.event) lastSent = Date.now();
      }
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      if (this.#held.size === 0) {
        this.conversation.log(error.message);
        throw error;
      }
      cause = error.deed;
    }
    if (this.#held.size === 0) return;
    const message = `the upstream ${cause} in the middle of an edit, which was not made`;
    this.conversation.log(message);
    const error = { code: "server_error", message: `hpatch route: ${message}` };
    yield frameOf({ type: "response.failed", response: { status: "failed", error } });
  }

  async #rewrite({ raw, event: message }: Frame): Promise<string> {
    const event = message && parseJson(message.data);
    if (!isObject(event)) return raw;
    const { type, item } = event;
    if (type === "response.output_item.added" && isOurs(item)) this.#held.set(item.id, new Map());
    this.#hasCall ||= isRunByCodex(item) && !isOurs(item);
    if (type === "response.output_item.done") {
      return isOurs(item) ? await this.#release(event, item) : raw;
    }
    const held = this.#held.get(isOurs(item) ? item.id : event.item_id ?? null);
    if (held) {
      if (!held.has(type)) held.set(type, event);
      return "";
    }
    if (!LAST_EVENTS.includes(type as string)) return raw;
    this.#held.clear();
    return this.#withCarriers(message!.data) ?? raw;
  }

  /** The events of a finished call, told again of its carrier. */
  async #release(done: Json, item: Json): Promise<string> {
    const carrier = this.#carriers.get(item.call_id) ?? await this.#carry(item);
    this.#carriers.set(item.call_id, carrier);
    const held = [...this.#held.get(item.id)?.values() ?? []];
    this.#held.delete(item.id);
    const { name, input } = carrier;
    const retell = (event: Json): Json => {
      if (isObject(event.item)) return { ...event, item: { ...event.item, name, input: "" } };
      return "delta" in event ? { ...event, delta: input } : { ...event, input };
    };
    return [...held.map(retell), { ...done, item: { ...item, ...carrier } }].map(frameOf).join("");
  }

  async #carry(item: Json): Promise<ToolCall> {
    const call = { name: String(item.name), input: isCall(item) ? item.input : "" };
    const isLater = this.#hasCall;
    this.#hasCall = true;
    // The start of a script can be a valid script, with another meaning.
    const isWhole = isCall(item) && (item.status ?? "completed") === "completed";
    const translation = isLater
      ? refused(call, "second-edit", NOT_FIRST)
      : isWhole
      ? await this.conversation.translate(call)
      : refused(call, "cut-short", CUT_SHORT);
    return this.conversation.carry(String(item.call_id), translation);
  }

  /** The last event lists the whole output again. A call that was never finished is left out. */
  #withCarriers(data: string): string | undefined {
    const event = parseFaithfully(data);
    if (!isObject(event) || !isObject(event.response)) return undefined;
    const { output } = event.response;
    if (!Array.isArray(output) || !output.some(isOurs)) return undefined;
    event.response.output = output.flatMap((item) => {
      if (!isOurs(item)) return [item];
      const carrier = this.#carriers.get(item.call_id);
      return carrier ? [{ ...item, ...carrier }] : [];
    });
    return frameOf(event);
  }
}

/** Any such call can change files. A web search runs at the upstream. */
function isRunByCodex(item: unknown): boolean {
  return isObject(item) && String(item.type).endsWith("_call") && item.type !== "web_search_call";
}

function frameOf(event: Json): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}
