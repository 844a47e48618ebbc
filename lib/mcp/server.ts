// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types";
import { z } from "zod";
import { GUIDE } from "../engine/guide.ts";
import type { EditOptions } from "../engine/result.ts";
import type { HostedWorkspace } from "../engine/workspace.ts";
import type { Listing } from "../search/listing.ts";
import { escapeControls } from "../text/escape.ts";
import { type Note, renderNotes } from "../text/note.ts";
import { LineTransport } from "./transport.ts";

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: false,
};

const EDIT_DESCRIPTION = `Edit files with one script, applied whole or not at all. Commands, one a \
line: in PATH | new PATH | mv PATH | rm | type TARGET VALUE (replace) | add TARGET VALUE (insert \
before) | add EOF VALUE | type VALUE (right after new). TARGET is a row from read or grep (12:9f3a), \
a range (12:9f3a..15:07be), or "text" with an optional row before it and count after it, always in \
the file as it was before the script. VALUE is a JSON string, or <<PATCH, raw lines, and a line \
PATCH. The report lists current rows. A "*** Begin Patch" patch is accepted too.`;

interface ServerOptions {
  workspace: HostedWorkspace;
  version: string;
  signal: AbortSignal;
}

/** Serves the tools until `input` ends or `options.signal` aborts, and then until they are idle. */
export async function serve(
  input: AsyncIterable<Uint8Array>,
  write: (line: string) => void,
  options: ServerOptions,
): Promise<void> {
  const server = new McpServer({ name: "hpatch", version: options.version }, {
    instructions: GUIDE,
  });
  const queue = new Queue();
  registerReadingTools(server, queue, options.workspace);
  registerEditingTools(server, queue, options.workspace);
  const transport = new LineTransport(write);
  await server.connect(transport);
  const aborted = new Promise((resolve) => options.signal.addEventListener("abort", resolve));
  await Promise.race([transport.pump(input), aborted]);
  await queue.drain();
}

function registerReadingTools(server: McpServer, queue: Queue, workspace: HostedWorkspace): void {
  const lineNumber = z.number().int().min(1).optional();
  server.registerTool("read", {
    description: "Read a file, or its lines from start to end, as LINE:HASH TEXT rows for edit.",
    inputSchema: z.strictObject({ path: z.string(), start: lineNumber, end: lineNumber }),
    annotations: READS,
  }, (request) => queue.add(async () => listed(await workspace.read(request))));

  const context = z.number().int().min(0).optional().describe("Lines of context");
  server.registerTool(
    "grep",
    {
      description: 'Search files, obeying .gitignore, and get "PATH":LINE:HASH TEXT rows for edit.',
      inputSchema: z.strictObject({
        pattern: z.string().describe("A JavaScript regular expression, tried on each line"),
        paths: z.array(z.string()).optional().describe(
          "Files and directories; the root by default",
        ),
        globs: z.array(z.string()).optional().describe("Such as *.ts to keep, !dist to leave out"),
        fixed: flag("The pattern is plain text"),
        ignoreCase: flag("Ignore letter case"),
        word: flag("Match whole words only"),
        before: context,
        after: context,
      }),
      annotations: READS,
    },
    ({ pattern, ...query }, { signal }) =>
      queue.add(async () =>
        listed(await workspace.grep({ ...query, patterns: [pattern] }, { signal }))
      ),
  );
}

function registerEditingTools(server: McpServer, queue: Queue, workspace: HostedWorkspace): void {
  const run = (method: "edit" | "recover", input: string, given: EditOptions) =>
    queue.add(async () => {
      const dryRun = workspace.options.dryRun || given.dryRun;
      const checkSyntax = workspace.options.checkSyntax ?? given.checkSyntax;
      const result = await workspace[method](input, { ...given, dryRun, checkSyntax });
      return { ...reply(result.text, result.notes), isError: !result.succeeded };
    });
  const settings = {
    dryRun: flag("Validate and report, but write nothing"),
    checkSyntax: flag("False is --no-check-syntax, for valid code that was refused"),
  };

  server.registerTool("edit", {
    description: EDIT_DESCRIPTION,
    inputSchema: z.strictObject({
      input: z.string().describe("The script or the patch"),
      ...settings,
    }),
    annotations: WRITES,
  }, ({ input, ...given }, { signal }) => run("edit", input, { ...given, signal }));

  server.registerTool("recover", {
    description: "Run the last script that was rejected for stale rows again, with new targets.",
    inputSchema: z.strictObject({
      input: z.string().describe('For each handle, a line "HANDLE NEW_TARGET": C2:1a2b 14:9f3a'),
      ...settings,
    }),
    annotations: WRITES,
  }, ({ input, ...given }, { signal }) => run("recover", input, { ...given, signal }));
}

function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

function listed({ text, notes, error }: Listing): CallToolResult {
  if (!error) return reply(text, notes);
  return { ...reply(text + escapeControls(`hpatch: ${error}`), notes), isError: true };
}

function reply(text: string, notes: readonly Note[] = []): CallToolResult {
  const texts = notes.length > 0 ? [text, renderNotes(notes)] : [text];
  return { content: texts.map((text) => ({ type: "text", text })) };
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
