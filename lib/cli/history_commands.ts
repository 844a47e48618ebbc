import type { Call } from "./call.ts";
import { EXIT, UsageError } from "./exit.ts";
import { present, showsChanges } from "./present.ts";

/** Serves `undo` and `redo`. */
export async function undoCommand(call: Call): Promise<number> {
  const { args, process } = call;
  args.limitOperands(1);
  const [number] = args.operands;
  if (number !== undefined && !/^[1-9]\d*$/.test(number)) {
    throw new UsageError(`${args.command} takes the number of an edit, as hpatch log prints it`);
  }
  const result = await call.openWorkspace()[args.command === "undo" ? "undo" : "redo"]({
    edit: number === undefined ? undefined : Number(number),
    keepChanges: showsChanges(call),
    signal: process.deferSignals(),
  });
  return present(call, result);
}

export async function logCommand(call: Call): Promise<number> {
  call.args.limitOperands(0);
  const [workspace, isJson] = [call.openWorkspace(), call.args.has("json")];
  const log = await (call.args.has("clear") ? workspace.clearLog() : workspace.log(!isJson));
  const status = call.deliver(isJson ? `${JSON.stringify(log)}\n` : log.text);
  if (log.error && !isJson) call.complain(log.error);
  return log.error ? EXIT.refused : status;
}
