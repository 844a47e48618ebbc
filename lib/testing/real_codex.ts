import { join } from "node:path";
import { objectsIn } from "../router/protocol.ts";
import type { Json } from "../text/json.ts";
import { runClient, userBeside } from "./offline.ts";
import { eventStream, responseEvents, type ScriptedUpstream } from "./scripted_upstream.ts";

/** The path of Codex's native program. */
export const CODEX = Deno.env.get("HPATCH_CODEX");

const FEATURES_THAT_GO_ONLINE = [
  "api_key_cyber_access_programs",
  "api_key_model_discovery",
  "apps",
  "browser_use",
  "browser_use_external",
  "computer_use",
  "daemon_auto_start",
  "daemon_updates",
  "image_generation",
  "in_app_updates",
  "pets",
  "plugin_sharing",
  "plugins",
  "remote_plugin",
  "skill_mcp_dependency_install",
  "system_proxy_fallback",
  "tool_suggest",
  "unbounded_connection_retries",
  "workspace_dependencies",
];

const FAREWELL = {
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: "Done." }],
};

export interface CodexTask {
  /** Codex is started in `sub` of this scratch tree. */
  root: string;
  upstream: ScriptedUpstream;
  /** The end of its config.toml: the provider, and any further tables. */
  settings: string;
  flags: string[];
  /** What `codex login` would have stored. By default it is a made-up API key. */
  login?: Json;
}

/** Each step is given a request, and gives the events of its response. */
export async function runCodex(
  task: CodexTask,
  steps: ((request: Json) => Json[])[],
): Promise<{ requests: Json[]; outputs: unknown[]; printed: string }> {
  const { root, upstream, flags, login = { OPENAI_API_KEY: "secret-token" } } = task;
  const requests: Json[] = [];
  upstream.answer = ({ text, url }) => {
    if (!url.pathname.includes("/responses")) return new Response(null, { status: 404 });
    const step = steps[requests.push(JSON.parse(text)) - 1];
    return eventStream(step ? step(requests.at(-1)!) : responseEvents([FAREWELL]));
  };
  const { HOME: home } = userBeside(root);
  Deno.writeTextFileSync(join(home, "config.toml"), configFor(task));
  const command = [CODEX!, "exec", "--strict-config", "--skip-git-repo-check", ...flags, "Go on."];
  Deno.writeTextFileSync(join(home, "auth.json"), JSON.stringify(login));
  const printed = await runClient(command, root, join(root, "sub"), { CODEX_HOME: home });
  if (requests.length < steps.length) throw new Error(`Codex stopped early: ${printed}`);
  return { requests, outputs: outputsIn(requests.at(-1)!), printed };
}

export function outputsIn({ input }: Json): unknown[] {
  return objectsIn(input).flatMap(({ output }) => output ? [output] : []);
}

/** The task's own settings, below those that turn off every other use of the network. */
function configFor({ upstream, settings }: CodexTask): string {
  return [
    'approval_policy = "never"',
    "analytics.enabled = false",
    `chatgpt_base_url = "${upstream.url}/unused/"`,
    "check_for_update_on_startup = false",
    "feedback.enabled = false",
    'web_search = "disabled"',
    // The scratch tree lies in /tmp, all of which the sandbox would otherwise let be written.
    "sandbox_workspace_write.exclude_slash_tmp = true",
    ...["cli_auth", "mcp_oauth"].map((kind) => `${kind}_credentials_store = "file"`),
    ...["", "trace_", "metrics_"].map((kind) => `otel.${kind}exporter = "none"`),
    ...FEATURES_THAT_GO_ONLINE.map((feature) => `features.${feature} = false`),
    settings,
  ].join("\n");
}
