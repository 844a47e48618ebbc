import { join } from "node:path";
import { capture } from "../../scripts/run.ts";
import type { Rig } from "./router_process.ts";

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

function hasOnlyLoopback(): boolean {
  return Deno.networkInterfaces().every(({ name }) => name === "lo");
}

/** The directories of a scratch user. Codex wants the home outside `TMPDIR`. */
export function userBeside(root: string): Record<string, string> {
  const [HOME, TMPDIR] = ["home", "tmp"].map((name) => join(root, "..", name));
  for (const directory of [HOME, TMPDIR]) Deno.mkdirSync(directory, { recursive: true });
  return { HOME, TMPDIR };
}

/** The router's own lines, between settings that turn off every other use of the network. */
function configFor({ router, upstream }: Rig): string {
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
    router.greeting.replace(/^listening on .*/, ""),
    "request_max_retries = 0",
    "stream_max_retries = 0",
  ].join("\n");
}

/** Runs one task in `sub` of the rig's tree, with a scratch home. Gives Codex's standard error. */
export async function runCodex(rig: Rig, flags: string[]): Promise<string> {
  if (!hasOnlyLoopback()) throw new Error("Codex is run only where loopback is the whole network");
  const { HOME: home, TMPDIR: temporary } = userBeside(rig.root);
  Deno.writeTextFileSync(join(home, "config.toml"), configFor(rig));
  const args = ["exec", "--strict-config", "--skip-git-repo-check", ...flags, "Edit the file."];
  const { stderr } = await capture(CODEX!, args, "", {
    cwd: join(rig.root, "sub"),
    clearEnv: true,
    env: {
      HOME: home,
      CODEX_HOME: home,
      TMPDIR: temporary,
      PATH: "/usr/bin:/bin",
      OPENAI_API_KEY: "secret-token",
    },
    signal: AbortSignal.timeout(90_000),
  });
  return stderr;
}
