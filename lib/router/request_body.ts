import type { Span } from "../text/document.ts";
import { isObject, type Json } from "../text/json.ts";
import { concat, encode } from "../text/utf8.ts";
import { canBeCarrier } from "./carrier.ts";
import { type Container, outlineOf, textOf } from "./json_outline.ts";
import { isCall, parseFaithfully } from "./protocol.ts";

/**
 * What the router needs of a request: the tools, the user's messages, and the calls that can be
 * carriers, with their outputs. These can be changed in place. The rest, which is most of a long
 * conversation, is never decoded and keeps its bytes.
 */
export class RequestBody {
  readonly json: Json;
  #spans = new Map<unknown, Span>();
  #toolHolders: unknown[] = [];

  /** Undefined if the bytes are not a JSON object. */
  static parse(bytes: Uint8Array): RequestBody | undefined {
    try {
      const { skeleton, members } = outlineOf(bytes);
      return isObject(skeleton) ? new RequestBody(bytes, skeleton, members) : undefined;
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  private constructor(
    private readonly bytes: Uint8Array,
    { stream, tools, input }: Json,
    members: Map<string, Container>,
  ) {
    this.json = {
      stream,
      tools: Array.isArray(tools) ? this.#readTools(members.get("tools")!) : [],
      input: Array.isArray(input) ? this.#readItems(input, members.get("input")!.children) : [],
    };
  }

  /** The request with its tools, and these items, as they are now. */
  bytesWith(changed: readonly Json[]): Uint8Array {
    const pieces = [...this.#toolHolders, ...changed]
      .map((value) => ({ value, ...this.#spans.get(value)! }))
      .sort((a, b) => a.start - b.start);
    const parts = pieces.flatMap(({ value, start }, i) => [
      this.bytes.subarray(pieces[i - 1]?.end, start),
      encode(JSON.stringify(value)),
    ]);
    return concat([...parts, this.bytes.subarray(pieces.at(-1)?.end)]);
  }

  #readItems(skeletons: unknown[], spans: Span[]): unknown[] {
    const callIds = new Set<unknown>();
    return skeletons.filter((item) => typeof item === "object" && item !== null)
      .flatMap((skeleton, i) => {
        const { type, role, call_id } = skeleton as Json;
        if (type === "additional_tools") return [this.#readTools(spans[i])];
        if (type !== "custom_tool_call" && role !== "user" && !callIds.has(call_id)) return [];
        const item = this.#read(spans[i], JSON.parse);
        if (isCall(item) && canBeCarrier(item)) callIds.add(call_id);
        return [item];
      });
  }

  #readTools(span: Span): unknown {
    this.#toolHolders.push(this.#read(span, parseFaithfully));
    return this.#toolHolders.at(-1);
  }

  #read(span: Span, parse: (text: string) => unknown): unknown {
    const value = parse(textOf(this.bytes, span));
    this.#spans.set(value, span);
    return value;
  }
}
