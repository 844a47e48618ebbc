import { openTree } from "../engine/open_tree.ts";
import type { EditResult } from "../engine/result.ts";
import { concerning, RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import { joinLines } from "../text/escape.ts";
import { groupBy } from "../text/lists.ts";
import type { Call } from "./call.ts";
import { UsageError } from "./exit.ts";
import { AGENTS_FILE, withGuide } from "./init/agents_file.ts";
import { type Client, CLIENTS } from "./init/clients.ts";
import { withSetting } from "./init/settings.ts";
import { present, showsChanges } from "./present.ts";

/** For each file, what makes its new text of the old. */
type Revisions = [file: string, revise: (text: string) => string][];

const NAMES = [...Object.keys(CLIENTS), "agents"];

/** Registers hpatch with a client. The change is an edit like any other, so it can be undone. */
export async function initCommand(call: Call): Promise<number> {
  const { args, process } = call;
  args.limitOperands(1);
  const [name] = args.operands;
  if (!NAMES.includes(name)) throw new UsageError(`init takes one of ${NAMES.join(", ")}`);
  const client: Client | undefined = CLIENTS[name];
  const approves = args.has("approve");
  const replaces = args.has("replace");
  if (replaces && !client?.replacement) {
    const able = Object.keys(CLIENTS).filter((name) => CLIENTS[name].replacement);
    throw new UsageError(`--replace goes with init ${able.join(" or init ")}`);
  }
  const result = await edit(
    call,
    client ? revisionsFor(client, approves, replaces) : [[AGENTS_FILE, withGuide]],
  );
  const isSetUp = result.detail.dialect === "script" && result.detail.change.alreadySatisfied;
  const text = isSetUp
    ? `hpatch is already set up for ${name}; nothing was changed.\n`
    : result.text;
  const status = await present(call, { ...result, text });
  if (client && result.succeeded) {
    call.write(args.has("json") ? process.stderr : process.stdout, adviceFor(client, approves));
  }
  return status;
}

function revisionsFor(client: Client, approves: boolean, replaces: boolean): Revisions {
  const all = [...client.settings];
  if (approves && client.approval) all.push(client.approval.setting);
  if (replaces && client.replacement) all.push(client.replacement);
  return Array.from(
    groupBy(all, ({ file }) => file),
    ([file, settings]) => [file, (text) => settings.reduce(withSetting, text)],
  );
}

async function edit(call: Call, revisions: Revisions): Promise<EditResult> {
  const workspace = call.openWorkspace();
  let script: string;
  try {
    await workspace.check();
    const tree = await openTree(call.options, {});
    script = revisions.map(([file, revise]) => {
      const text = textOf(file, tree);
      const value = JSON.stringify(revise(text ?? ""));
      return text === undefined
        ? `new ${file}\ntype ${value}\n`
        : `in ${file}\ntype ALL ${value}\n`;
    }).join("");
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return workspace.decline("", error);
  }
  const signal = call.process.deferSignals();
  // The new text was made from the file as it is now, so it erases nothing that is unseen.
  const accept = ["file-changed"] as const;
  return workspace.edit(script, { accept, keepChanges: showsChanges(call), signal });
}

/** Undefined if there is no such file. */
function textOf(path: string, tree: WorkTree): string | undefined {
  return concerning(path, () => {
    const location = tree.resolver.follow(tree.absolute(path));
    const refusal = tree.policy.refusal("read", location);
    if (refusal) throw new RequestError(refusal);
    return tree.text(location)?.text;
  });
}

function adviceFor({ advice, approval }: Client, approves: boolean): string {
  if (!approval) return joinLines(["", ...advice]);
  const { setting: { file }, shown, explanation } = approval;
  return joinLines([
    "",
    ...advice,
    `This setting in ${file} lets edits run unasked${approves ? "" : ", and --approve writes it"}:`,
    `  ${shown}`,
    `${approves ? "If you remove it" : "Without it"}, ${explanation}`,
  ]);
}
