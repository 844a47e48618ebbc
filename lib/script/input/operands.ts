// What follows the first word of an edit: its target, and then its value or its shift.
import { readKey } from "../../languages/keys/key.ts";
import type { Span } from "../../text/document.ts";
import { type EditCommand, isLines, isOneLine, takesValue, type Target } from "./command.ts";
import { pointFromDressedRow } from "./hints.ts";
import { isValue, readPlaces, readTarget } from "./target_syntax.ts";
import { badSyntax, decodeString, excerpt, type Token } from "./tokens.ts";

type Op = Exclude<EditCommand["op"], "set" | "unset">;

interface Operands {
  target?: Target;
  targetSource: Span;
  /** Empty if it is a block, or if the command takes none. */
  value: string;
  shift?: number;
  pastesBelow?: boolean;
}

/** A `line` is one row or number, and `lines` are any range or symbol. */
type Shape = "line" | "lines" | "text" | "eof" | "file";

const FORMS: Record<Op, { usage: string; shapes: Shape[] }> = {
  type: { usage: "TARGET VALUE", shapes: ["line", "lines", "text", "file"] },
  add: { usage: "TARGET VALUE", shapes: ["line", "text", "eof"] },
  before: { usage: "TARGET VALUE", shapes: ["line", "lines", "text"] },
  after: { usage: "TARGET VALUE", shapes: ["line", "lines", "text"] },
  delete: { usage: "FIRST..LAST", shapes: ["line", "lines", "text"] },
  cut: { usage: "FIRST..LAST", shapes: ["line", "lines"] },
  copy: { usage: "FIRST..LAST", shapes: ["line", "lines"] },
  paste: { usage: "LINE", shapes: ["line", "lines", "eof"] },
  indent: { usage: "FIRST..LAST +1", shapes: ["line", "lines"] },
};

export function readOperands(op: Op, tokens: readonly Token[]): Operands {
  try {
    const pastesBelow = op === "paste" && tokens[0]?.text === "after";
    return { ...readAll(op, tokens.slice(Number(pastesBelow))), pastesBelow };
  } catch (error) {
    // A row in quotes or behind a path is the likelier cause of whatever went wrong.
    const pointer = pointFromDressedRow(tokens);
    if (pointer) badSyntax(pointer);
    throw error;
  }
}

function readAll(op: Op, tokens: readonly Token[]): Operands {
  if (tokens.length === 0) badSyntax(`write "${op} ${FORMS[op].usage}"`);
  if (tokens.some((token, i) => token.start === tokens[i - 1]?.end)) {
    badSyntax(String.raw`put a space between operands, and write a quote inside a string as \"`);
  }
  const { start } = tokens[0];
  if (takesValue(op) && tokens.length === 1 && isValue(tokens[0])) {
    if (op !== "type") badSyntax(`the target is missing; write "${op} ${FORMS[op].usage}"`);
    return { targetSource: { start, end: start }, value: readValue(tokens) };
  }
  const holdsSymbols = (op === "cut" || op === "copy") &&
    tokens.every(({ text }, i) => i % 2 === 1 || text === "symbol");
  const { target, length } = op === "delete" || holdsSymbols
    ? readPlaces(tokens)
    : readTarget(tokens, takesValue(op));
  requireFitting(op, target);
  const targetSource = { start, end: tokens[length - 1].end };
  const rest = tokens.slice(length);
  return takesValue(op)
    ? { target, targetSource, value: readValue(rest, target) }
    : { target, targetSource, value: "", shift: readShift(op, rest) };
}

/** Refuses a kind of target that the command does not take, and points to one that it does. */
export function requireFitting(op: EditCommand["op"], target: Target): void {
  if (target.kind === "list") return target.places.forEach((place) => requireFitting(op, place));
  const { usage, shapes } = FORMS[op as Op] ?? badSyntax(`${op} takes a key; send a new script`);
  const shape = isLines(target) ? (isOneLine(target) ? "line" : "lines") : target.kind;
  if (shapes.includes(shape as Shape)) return;
  if (shape === "eof" && takesValue(op)) badSyntax('to append, write "add EOF VALUE"');
  if (shape === "lines") {
    badSyntax(`${op} takes one line; to insert whole lines, write before or after`);
  }
  if (shape === "file") badSyntax(`only type takes ALL; write "${op} ${usage}"`);
  badSyntax(`${op} works on whole lines; write "${op} ${usage}" or "${op} symbol NAME"`);
}

/** The operands of `set` and `unset`: a key, and for `set` the rest of the line as JSON. */
export function readKeyOperands(op: "set" | "unset", text: string, start: number): Operands {
  const read = readKey(text.trim());
  if ("problem" in read) badSyntax(read.problem);
  if (op === "set" && read.rest === "") {
    badSyntax('the value is missing; write it as JSON, as in set name "text"');
  }
  if (op === "unset" && read.rest !== "") {
    badSyntax("nothing follows the key of unset; write one unset for each key");
  }
  const { key, rest: value } = read;
  return { target: { kind: "key", key }, targetSource: { start, end: start }, value };
}

function readValue([value, extra]: readonly Token[], target?: Target): string {
  if (!value) badSyntax("the value is missing; end the line with a string or <<PATCH");
  if (!isValue(value)) {
    badSyntax(
      `${excerpt(value)} is not a value; write a string in double quotes or <<PATCH, ` +
        "and no blanks inside a range",
    );
  }
  if (extra) {
    const isCount = target?.kind === "text" && /^(\d+|all)$/.test(extra.text);
    const advice = isCount ? "it goes between the text and the value" : "remove it";
    badSyntax(`${excerpt(extra)} follows the value; ${advice}`);
  }
  return value.kind === "string" ? decodeString(value) : "";
}

function readShift(op: Op, [shift, extra]: readonly Token[]): number | undefined {
  if (!shift && op !== "indent") return undefined;
  if (op === "delete") {
    badSyntax(`${excerpt(shift)} follows the text; write one delete for each text, and no value`);
  }
  if (op === "cut" || op === "copy") {
    badSyntax(
      `${excerpt(shift)} follows the lines; ` +
        `${op} takes one range, or several symbols, and "paste LINE" has its own line`,
    );
  }
  if (extra || !/^[+-][1-9][0-9]*$/.test(shift?.text)) {
    badSyntax(`after its target, ${op} takes only a shift in levels, such as +1 or -2`);
  }
  return Number(shift.text);
}
