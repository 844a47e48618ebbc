// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { isolatedIn } from "./tree.ts";

export interface Server {
  client: Client;
  pid: number;
  /** Calls a tool, and joins the texts of its reply. */
  call(name: string, args: Record<string, unknown>): Promise<{ text: string; isError: boolean }>;
}

/** Lends `use` a running MCP server, reached through the SDK's own client. */
export async function withServer<T>(
  [command, ...args]: string[],
  cwd: string,
  use: (server: Server) => Promise<T>,
): Promise<T> {
  const client = new Client({ name: "hpatch-test", version: "1" });
  const env = { ...Deno.env.toObject(), ...isolatedIn(cwd) };
  const transport = new StdioClientTransport({ command, args, cwd, env });
  await client.connect(transport);
  const call: Server["call"] = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const text = (content as { text: string }[]).map(({ text }) => text).join("");
    return { text, isError: isError === true };
  };
  try {
    return await use({ client, pid: transport.pid!, call });
  } finally {
    await client.close();
  }
}
