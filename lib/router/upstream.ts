/** Headers that describe one connection. */
const NOT_PASSED_ON = [
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];

/** A failure of the upstream's. The `deed` completes "the upstream …". */
export class UpstreamError extends Error {
  constructor(readonly status: 502 | 504, readonly deed: string) {
    super(`the upstream ${deed}`);
  }
}

export interface Outgoing {
  method: string;
  /** What follows the upstream's own path, and its query. */
  path: string;
  search: string;
  headers: Headers;
  body: Uint8Array;
}

export interface Reply {
  status: number;
  headers: Headers;
  body?: AsyncIterable<Uint8Array>;
}

/** The Responses API behind the router. It is waited for until it is silent for `patienceMs`. */
export class Upstream {
  constructor(private readonly base: URL, private readonly patienceMs: number) {}

  /** `hangUp` ends the exchange. */
  async send(request: Outgoing, hangUp: AbortSignal): Promise<Reply> {
    const headers = passedOn(request.headers);
    for (const name of ["host", "content-length", "expect"]) headers.delete(name);
    // Codex asks for zstd, in which the router could not read the events.
    headers.set("accept-encoding", "identity");
    const sent = fetch(this.#addressOf(request), {
      method: request.method,
      headers,
      body: ["GET", "HEAD"].includes(request.method) ? undefined : request.body as BodyInit,
      redirect: "manual",
      signal: hangUp,
    });
    const response = await this.#awaited(sent, "cannot be reached", hangUp);
    return {
      status: response.status,
      headers: passedOn(response.headers),
      body: response.body ? this.#chunksOf(response.body, hangUp) : undefined,
    };
  }

  #addressOf({ path, search }: Outgoing): URL {
    const address = new URL(this.base);
    address.pathname = address.pathname.replace(/\/+$/, "") + path;
    address.search = [address.search, search].map((query) => query.slice(1)).filter(Boolean)
      .join("&");
    return address;
  }

  async *#chunksOf(body: ReadableStream<Uint8Array>, hangUp: AbortSignal) {
    const reader = body.getReader();
    hangUp.addEventListener("abort", () => reader.cancel().catch(() => {}));
    for (;;) {
      const { done, value } = await this.#awaited(reader.read(), "cut its stream", hangUp);
      hangUp.throwIfAborted();
      if (done) return;
      yield value;
    }
  }

  async #awaited<T>(step: Promise<T>, failure: string, hangUp: AbortSignal): Promise<T> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<never>((_, reject) => {
      const deed = `was silent for ${this.patienceMs / 1000} seconds`;
      timer = setTimeout(() => reject(new UpstreamError(504, deed)), this.patienceMs);
    });
    try {
      return await Promise.race([step, silence]);
    } catch (error) {
      if (error instanceof UpstreamError || hangUp.aborted) throw error;
      throw new UpstreamError(502, `${failure} (${causeOf(error)})`);
    } finally {
      clearTimeout(timer);
    }
  }
}

function passedOn(given: Headers): Headers {
  const named = given.get("connection")?.toLowerCase().split(/\s*,\s*/) ?? [];
  const isKept = ([name]: [string, string]) => ![...NOT_PASSED_ON, ...named].includes(name);
  return new Headers([...given].filter(isKept));
}

/** The end of the runtime's message. Its start quotes the address, whose query can hold a key. */
function causeOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error
    ? causeOf(cause)
    : String(message).split(": ").at(-1)!.replace(/\S*:\/\/\S*/g, "its address");
}
