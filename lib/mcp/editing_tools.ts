import type { CallToolResult } from "@modelcontextprotocol/sdk/types";
import { z } from "zod";
import { SCRIPT_REFERENCE } from "../engine/guide.ts";
import type { EditResult } from "../engine/result.ts";
import { defineTool, flag, reply, SHARED_ARGUMENTS, sharedOptions, type Tool } from "./tool.ts";

const dryRun = flag("Validate and report, but write nothing");

/** `edit` and `recover` differ only in what their input means. A server's flag beats an argument. */
function inputTool(name: "edit" | "recover", description: string, input: string): Tool {
  return defineTool({
    name,
    description,
    writes: true,
    arguments: {
      input: z.string().describe(input),
      dryRun,
      checkSyntax: flag("False is --no-check-syntax, for valid code that was refused"),
      ...SHARED_ARGUMENTS,
    },
    async run(args, context) {
      const { workspace } = context;
      return reported(
        await workspace[name](args.input, {
          ...sharedOptions(args, context),
          dryRun: workspace.options.dryRun || args.dryRun,
          checkSyntax: workspace.options.checkSyntax ?? args.checkSyntax,
        }),
      );
    },
  });
}

const edit = inputTool(
  "edit",
  `Edit files with a script. Get rows from read, grep or outline. ${SCRIPT_REFERENCE}`,
  'The script. A "*** Begin Patch" patch or a unified diff works too. Under "refs", the ' +
    "answer lists the current rows around each edit, so there is no need to read again.",
);

const recover = inputTool(
  "recover",
  "Run the last script that edit rejected for stale rows again, with new targets for those rows.",
  'For each handle in the rejection, a line "HANDLE NEW_TARGET": C2:1a2b 14:9f3a',
);

const undo = defineTool({
  name: "undo",
  description: "Take back the latest edit that was made with these tools; again, the one before. " +
    "If one of its files has changed since, nothing is undone.",
  writes: true,
  arguments: { dryRun },
  async run(args, { workspace, signal }) {
    const dryRun = workspace.options.dryRun || args.dryRun;
    return reported(await workspace.undo({ ownOnly: true, dryRun, signal }));
  },
});

export const EDITING_TOOLS = [edit, recover, undo];

function reported({ text, notes, succeeded }: EditResult<unknown>): CallToolResult {
  return { ...reply(text, notes), isError: !succeeded };
}
