import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "./clients/terms.ts";

const ROOTS_PATIENCE_MS = 5000;

/**
 * Who makes a call, and from where. Roots are asked for each time, as Claude Code does not say when
 * they change. From revision 2026-07-28 on, the question is the call's answer, and the client
 * repeats the call with the roots in it.
 */
export async function callerOf(
  server: Server,
  { mcpReq: { envelope, _meta: meta = {}, inputResponses, signal } }: ServerContext,
  isModern: boolean,
): Promise<Caller | InputRequiredResult> {
  if (!isModern) {
    const roots = server.getClientCapabilities()?.roots &&
      await server.listRoots(undefined, { signal, timeout: ROOTS_PATIENCE_MS })
        .then(({ roots }) => roots, () => []); // Then it is a client that tells nothing.
    return { name: server.getClientVersion()?.name ?? "", meta, roots: directoriesOf(roots) };
  }
  const told: Record<string, unknown> = envelope ?? {};
  const { name = "" } = told[CLIENT_INFO_META_KEY] as Implementation | undefined ?? {};
  const capabilities = told[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
  if (capabilities?.roots && !inputResponses) {
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  }
  const answer = inputResponse(inputResponses, "roots");
  return { name, meta, roots: directoriesOf(answer.kind === "roots" ? answer.roots : []) };
}

function directoriesOf(roots: readonly Root[] = []): string[] | undefined {
  const local = roots.filter(({ uri }) => uri.startsWith("file:///"));
  return local.length > 0 ? local.map(({ uri }) => fileURLToPath(uri)) : undefined;
}
