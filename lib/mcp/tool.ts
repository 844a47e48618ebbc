import type { CallToolResult, Tool as Declaration } from "@modelcontextprotocol/sdk/types";
import { z } from "zod";
import type { HostedWorkspace } from "../engine/workspace.ts";
import { clip, escapeControls } from "../text/escape.ts";
import { type Note, renderNotes } from "../answer/note.ts";

export interface CallContext {
  workspace: HostedWorkspace;
  signal: AbortSignal;
}

export interface Tool {
  name: string;
  /** What `tools/list` says of it. */
  declare(): Declaration;
  call(given: Record<string, unknown>, context: CallContext): Promise<CallToolResult>;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  writes: boolean;
  arguments: Shape;
  /** Names an argument that is missing, where the schema alone cannot tell. */
  needs?(args: z.infer<z.ZodObject<Shape>>): string | undefined;
  run(args: z.infer<z.ZodObject<Shape>>, context: CallContext): Promise<CallToolResult>;
}

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: false,
};
const MAX_FAULTS_NAMED = 5;

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, writes, needs, run } = definition;
  const schema = z.strictObject(definition.arguments);
  const inputSchema = () =>
    z.toJSONSchema(schema, {
      target: "draft-7",
      // Every integer would say that it is a safe one, and a model reads every word.
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
  return {
    name,
    declare: () => ({
      name,
      description,
      inputSchema: inputSchema() as Declaration["inputSchema"],
      annotations: writes ? WRITES : READS,
    }),
    call(given, context) {
      // Some models fill in null for each argument that they do not use.
      const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const { data, error } = schema.safeParse(args);
      const missing = data && needs?.(data);
      if (data && !missing) return run(data, context);
      const faults =
        error?.issues.slice(0, MAX_FAULTS_NAMED).map((issue) => faultOf(issue, args)) ??
          [`${missing} is missing`];
      const usage = `${name} takes ${typeOf(inputSchema())}`;
      return Promise.resolve(failure(`${faults.join("; ")}. ${usage}`));
    },
  };
}

function faultOf(issue: z.core.$ZodIssue, args: object): string {
  const name = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    return `there is no argument ${clip(issue.keys.join(" or "), 100)}${name && ` in ${name}`}`;
  }
  return issue.path[0] in args ? `${name}: ${issue.message}` : `${name} is missing`;
}

/** A schema as TypeScript would write it: `{ path: string, start?: integer }`. */
function typeOf(schema: z.core.JSONSchema.JSONSchema): string {
  const { type, anyOf, items, properties, required = [] } = schema;
  const inner = (part: unknown) => typeOf(part as z.core.JSONSchema.JSONSchema);
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(" | ");
  if (anyOf) return `(${anyOf.map(inner).join(" | ")})`;
  if (items) return `${inner(items)}[]`;
  if (!properties) return String(type);
  const members = Object.entries(properties)
    .map(([name, part]) => `${name}${required.includes(name) ? "" : "?"}: ${inner(part)}`);
  return `{ ${members.join(", ")} }`;
}

export function reply(text: string, notes: readonly Note[] = []): CallToolResult {
  const texts = notes.length > 0 ? [text, renderNotes(notes)] : [text];
  return { content: texts.map((text) => ({ type: "text", text })) };
}

/** `rows` are those that were found all the same. */
export function failure(message: string, rows = "", notes: readonly Note[] = []): CallToolResult {
  return { ...reply(rows + escapeControls(`hpatch: ${message}`), notes), isError: true };
}

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

/** The arguments of every tool that reads files. */
export const SHARED_ARGUMENTS = {
  encoding: z.string().optional().describe(
    "For files that are not UTF-8, where a message asks for --encoding: windows-1252, utf-16le, ...",
  ),
  maxBytes: z.number().int().min(1000).optional().describe("The longest answer"),
};

/** A call can ask for a smaller page than the server's flag does, and never for a larger one. */
export function sharedOptions(
  { encoding, maxBytes }: { encoding?: string; maxBytes?: number },
  { workspace, signal }: CallContext,
): { encoding?: string; maxBytes?: number; signal: AbortSignal } {
  const most = workspace.options.maxBytes ?? Infinity;
  return { encoding, maxBytes: maxBytes && Math.min(maxBytes, most), signal };
}
