// The MCP server. A `LineTransport` carries the messages, and the SDK speaks the protocol. Each
// `Tool` checks its arguments and calls the workspace, one call at a time.
// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { HostedWorkspace } from "../engine/workspace.ts";
import { clip } from "../text/escape.ts";
import { EDITING_TOOLS } from "./editing_tools.ts";
import { READING_TOOLS } from "./reading_tools.ts";
import { type CallContext, failure } from "./tool.ts";
import { LineTransport } from "./transport.ts";

// Codex can show a model the first line alone.
const INSTRUCTIONS = `Tools to edit files safely without retyping them: find rows with grep, \
outline or read, then make the whole change, in any number of files, with one call of edit.

A row is LINE:HASH, such as 12:9f3a. It names one line and its text, so an edit lands there or is \
refused. Copy rows as they were printed.
- To rename across files, edit needs no rows: see "each" in its description.
- To move, delete or indent a function, take its range from outline; there is no need to read it.
- A refused edit changes nothing. If it gives handles for stale rows, recover mends just those.
- undo takes back your last edit.
- Lines that start with "hpatch: note:" say what else happened, or how a full page continues.
`;

const TOOLS = [...READING_TOOLS, ...EDITING_TOOLS];

interface ServerOptions {
  workspace: HostedWorkspace;
  version: string;
  signal: AbortSignal;
}

/** Serves the tools until `input` ends or `options.signal` aborts, and then until they are idle. */
export async function serve(
  input: AsyncIterable<Uint8Array>,
  write: (line: string) => void,
  { workspace, version, signal: stop }: ServerOptions,
): Promise<void> {
  const server = new Server({ name: "hpatch", version }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  });
  const queue = new Queue();
  server.setRequestHandler(
    ListToolsRequestSchema,
    () => ({ tools: TOOLS.map((tool) => tool.declare()) }),
  );
  server.setRequestHandler(
    CallToolRequestSchema,
    ({ params }, { signal }) =>
      queue.add(() => call(params.name, params.arguments ?? {}, { workspace, signal }, stop)),
  );
  const transport = new LineTransport(write);
  await server.connect(transport);
  const stopped = new Promise((resolve) => stop.addEventListener("abort", resolve));
  await Promise.race([transport.pump(input), stopped]);
  await queue.drain();
}

/** A call is cancelled by its client, and when the server is told to `stop`. */
async function call(
  name: string,
  args: Record<string, unknown>,
  { workspace, signal }: CallContext,
  stop: AbortSignal,
): Promise<CallToolResult> {
  const tool = TOOLS.find((tool) => tool.name === name);
  if (!tool) {
    const names = TOOLS.map(({ name }) => name).join(", ");
    return failure(`there is no tool ${clip(name, 100)}; the tools are ${names}`);
  }
  const either = new AbortController();
  const cancel = () => either.abort();
  if (signal.aborted || stop.aborted) cancel();
  for (const cause of [signal, stop]) cause.addEventListener("abort", cancel);
  try {
    return await tool.call(args, { workspace, signal: either.signal });
  } catch (error) {
    return failure(`internal error: ${error}; the state of the files was not verified`);
  } finally {
    stop.removeEventListener("abort", cancel);
  }
}

/** Runs calls one at a time, so that none sees another's half-made edit. */
class Queue {
  #last: Promise<unknown> = Promise.resolve();

  add(call: () => CallToolResult | Promise<CallToolResult>): Promise<CallToolResult> {
    const result = this.#last.then(call);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Waits for the calls that were received, and for their replies to be sent. */
  async drain(): Promise<void> {
    const turn = () => new Promise((resolve) => setTimeout(resolve));
    await turn();
    await this.#last;
    await turn();
  }
}
