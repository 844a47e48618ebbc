// A carrier is the call that Codex gets in place of the model's: one that Codex knows how to run.
import {
  EDIT_TOOL,
  type Mode,
  objectsIn,
  parseJson,
  RECOVER_TOOL,
  textsOf,
  type ToolCall,
} from "./protocol.ts";

/** A call of the model's, and what the router made of it. */
export interface Cargo {
  call: ToolCall;
  /** Empty if there is nothing to apply. */
  patch: string;
  /** The report, or why the call was refused. */
  text: string;
  notes: string;
}

/** Without it, `exec` would return after 30 seconds of waiting for an approval, with no report. */
const PRAGMA = '// @exec: {"yield_time_ms": 3600000}';

/** Matches the lines that `program` writes. A JSON string has no line break. */
const PROGRAM = new RegExp(
  String.raw`^.*\n// (${EDIT_TOOL}|${RECOVER_TOOL}) (".*")\n` +
    String.raw`(?:await tools\.apply_patch\((".*")\);\n)?text\((".*")\);(?:\ntext\((".*")\);)?$`,
);

export function carrierOf(cargo: Cargo, mode: Mode): ToolCall {
  if (mode === "code") return { name: "exec", input: program(cargo) };
  // No plain tool only prints. Codex answers that it lacks our tool, and that answer is replaced.
  return cargo.patch ? { name: "apply_patch", input: cargo.patch } : cargo.call;
}

function program({ call, patch, text, notes }: Cargo): string {
  return [
    PRAGMA,
    `// ${call.name} ${literal(call.input)}`,
    ...patch ? [`await tools.apply_patch(${literal(patch)});`] : [],
    `text(${literal(text)});`,
    ...notes ? [`text(${literal(notes)});`] : [],
  ].join("\n");
}

/** JSON leaves U+2028 and U+2029 as they are, but in JavaScript they end a comment. */
function literal(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** Most calls to `exec` are the model's own, and this tells them apart quickly. */
export function canBeCarrier({ name, input }: ToolCall): boolean {
  return name !== "exec" || input.startsWith(PRAGMA);
}

/** What a carrier of code mode holds. Undefined for any program that the router would not write. */
export function cargoIn({ name, input }: ToolCall): Cargo | undefined {
  const match = name === "exec" && input.startsWith(PRAGMA) && PROGRAM.exec(input);
  if (!match) return undefined;
  const [script, patch, text, notes] = match.slice(2).map((json = '""') => String(parseJson(json)));
  const cargo = { call: { name: match[1], input: script }, patch, text, notes };
  return program(cargo) === input ? cargo : undefined;
}

/** Whether Codex's output shows that it ran all of the carrier, and that nothing was altered. */
export function wasDelivered(cargo: Cargo, carrier: ToolCall, output: unknown): boolean {
  if (carrier.name === "exec") {
    const [status = "", printed] = textsOf(output);
    return status.startsWith("Script completed") && printed === cargo.text;
  }
  return cargo.patch
    ? typeof output === "string" && /^Exit code: 0\b/.test(output)
    : output === `unsupported custom tool call: ${carrier.name}`;
}

/** An output that proves no delivery, less any report that it holds. */
export function wordsOfCodex({ text }: Cargo, output: unknown): unknown {
  return Array.isArray(output) ? objectsIn(output).filter((part) => part.text !== text) : output;
}
