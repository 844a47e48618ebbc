import { RequestError } from "../fs/request_error.ts";
import { Listener, LOOPBACK } from "../router/listener.ts";
import { isOwnHost, Router } from "../router/router.ts";
import type { Call } from "./call.ts";
import { EXIT, UsageError } from "./exit.ts";

const USUAL_PORT = 7418;
const MAX_PORT = 65_535;
/** Codex cuts the middle out of an output of more than about 10,000 tokens. */
const MAX_REPORT_BYTES = 30_000;

export async function routeCommand(call: Call): Promise<number> {
  const { args, process } = call;
  args.limitOperands(0);
  const upstream = upstreamOf(args.value("upstream"));
  const port = args.count("port", `a number up to ${MAX_PORT}`);
  if (port !== undefined && port > MAX_PORT) {
    throw new UsageError(`--port takes a number up to ${MAX_PORT}`);
  }
  if (isOwnHost(upstream.host, port ?? USUAL_PORT)) {
    throw new UsageError("--upstream is the router's own address; choose another --port");
  }
  const { root = ".", permissions, maxBytes = MAX_REPORT_BYTES } = call.options;
  await call.openWorkspace().check();

  const listener = port === undefined ? listenAsUsual(call) : new Listener(port);
  const router = new Router({
    upstream,
    port: listener.port,
    root,
    permissions,
    openWorkspace: (root, permissions) =>
      call.openWorkspace({
        root,
        permissions,
        session: true,
        maxBytes: Math.min(maxBytes, MAX_REPORT_BYTES),
      }),
    log: (message) => call.complain(message),
  });
  const stop = process.deferSignals();
  call.write(process.stdout, greeting(`http://${LOOPBACK}:${listener.port}`));
  await listener.serve((request, hangUp) => router.handle(request, hangUp), stop);
  return EXIT.done;
}

/** No message quotes the address, which can hold a key. */
function upstreamOf(address: string | undefined): URL {
  if (address === undefined) throw new UsageError("route needs --upstream URL");
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UsageError("--upstream takes a URL that starts with http:// or https://");
  }
  const url = new URL(address);
  if (url.username || url.password) {
    throw new UsageError("--upstream takes no user or password; Codex's own token is passed on");
  }
  return url;
}

/** A fixed port lets Codex's settings last, and any free one lets a second router start. */
function listenAsUsual(call: Call): Listener {
  try {
    return new Listener(USUAL_PORT);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    call.complain(`${error.message}; taking another`);
    return new Listener(0);
  }
}

function greeting(address: string): string {
  return `listening on ${address}

# For Codex's config.toml. The first setting goes above any [table].
model_provider = "hpatch"

[model_providers.hpatch]
name = "hpatch"
base_url = "${address}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
`;
}
