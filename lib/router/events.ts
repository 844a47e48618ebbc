import { createParser, type EventSourceMessage } from "eventsource-parser";
import { endsLine } from "../text/document.ts";
import { describeLimit, MAX_INPUT_BYTES } from "../text/limits.ts";
import { UpstreamError } from "./upstream.ts";

const LINE_OR_PART = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** A piece of an event stream as it came: one event, or what lies between events. */
export interface Frame {
  raw: string;
  event?: EventSourceMessage;
  /** The stream ended before this did. */
  isUnfinished?: boolean;
}

/** Gives each frame as soon as it is whole. Their raw texts add up to the stream. */
export async function* framesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Frame> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const finished: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => finished.push(event) });
  let raw = "";
  let hasFields = false;
  for await (const chunk of chunks) {
    // The parser is fed a line at a time, as it does not tell where in its input an event ended.
    for (const [piece] of decoder.decode(chunk, { stream: true }).matchAll(LINE_OR_PART)) {
      if (raw === "") hasFields = !/^[:\r\n]/.test(piece);
      raw += piece;
      parser.feed(piece);
      const event = finished.pop();
      if (event || (!hasFields && endsLine(piece))) {
        yield { raw, event };
        raw = "";
      }
    }
    if (raw.length > MAX_INPUT_BYTES) {
      throw new UpstreamError(502, `sent an event larger than ${describeLimit(MAX_INPUT_BYTES)}`);
    }
  }
  if (raw !== "") yield { raw, isUnfinished: true };
}
