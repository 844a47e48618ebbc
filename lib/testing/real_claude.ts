// The real Claude Code, against a scripted Messages API.
import { join } from "node:path";
import { objectsIn, textsOf } from "../router/protocol.ts";
import type { Json } from "../text/json.ts";
import { runClient, userBeside } from "./offline.ts";
import { eventStream, withUpstream } from "./scripted_upstream.ts";

/** The path of Claude Code's native program. */
export const CLAUDE = Deno.env.get("HPATCH_CLAUDE");

/** A tool and its input, or nothing to end the turn of an agent or a subagent. */
type Move = [tool: string, input: Json] | undefined;

export interface Transcript {
  /** The tools that the model was first shown in full. */
  tools: string[];
  /** What the model got for each step that called a tool, by the step's index. */
  results: string[];
}

/** Has the model play `steps`, each of which can be worked out from the results so far. */
export function runClaude(
  root: string,
  steps: (Move | ((results: string[]) => Move))[],
  flags: string[] = [],
): Promise<Transcript> {
  return withUpstream(async (upstream) => {
    const transcript: Transcript = { tools: [], results: [] };
    let played = 0;
    upstream.answer = ({ text, url }) => {
      const request: Json = text ? JSON.parse(text) : {};
      // Claude Code also asks for titles and token counts.
      if (!url.pathname.endsWith("/messages") || objectsIn(request.tools).length === 0) {
        return eventStream(eventsOf(undefined, "aside"));
      }
      note(request, transcript);
      const step = steps[played];
      const move = typeof step === "function" ? step(transcript.results) : step;
      return eventStream(eventsOf(move, `toolu_${played++}`));
    };
    const trust = { projects: { [root]: { hasTrustDialogAccepted: true } } };
    Deno.writeTextFileSync(join(userBeside(root).HOME, ".claude.json"), JSON.stringify(trust));
    const printed = await runClient([CLAUDE!, "-p", "Go on.", ...flags], root, root, {
      ANTHROPIC_BASE_URL: upstream.url,
      ANTHROPIC_API_KEY: "unused",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      ENABLE_TOOL_SEARCH: "true",
    });
    if (played <= steps.length) throw new Error(`Claude Code stopped early: ${printed}`);
    return transcript;
  });
}

function note({ tools, messages }: Json, transcript: Transcript): void {
  if (transcript.tools.length === 0) {
    transcript.tools = objectsIn(tools).filter((tool) => !tool.defer_loading)
      .map(({ name }) => String(name));
  }
  const blocks = objectsIn(messages).flatMap(({ content }) => objectsIn(content));
  for (const { tool_use_id: id, content } of blocks.filter(({ type }) => type === "tool_result")) {
    const text = typeof content === "string" ? content : textsOf(content).join("");
    transcript.results[Number(String(id).replace("toolu_", ""))] = text;
  }
}

function eventsOf(move: Move, id: string): Json[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = move
    ? [
      { type: "tool_use", id, name: move[0], input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(move[1]) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
  const message = { id: `m_${id}`, type: "message", role: "assistant", model: "scripted", usage };
  return [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: move ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}
