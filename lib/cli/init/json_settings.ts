// The package's own `modify` lays out the neighbouring entries anew, so it only finds the places.
import { createScanner, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { RequestError } from "../../fs/request_error.ts";
import { jsoncFaults } from "../../languages/parsers/json.ts";
import { Document, endsLine, indentationOf } from "../../text/document.ts";
import { compare, type Setting, written } from "./clients.ts";

/** The text with the setting in it. Comments and trailing commas are allowed. */
export function withJsonSetting(text: string, setting: Setting): string {
  const document = new Document(text);
  const [fault] = jsoncFaults(text);
  if (fault) {
    const { line, column } = document.position(fault.start);
    throw new RequestError(`${setting.file}:${line}:${column} is not JSON: ${fault.message}`);
  }
  const newline = document.endingAt(0);
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) {
    return withJsonSetting(`${text}${text && !endsLine(text) ? newline : ""}{}${newline}`, setting);
  }
  const { present, wanted } = compare(setting, getNodeValue(root));
  if (wanted === present) return text;

  let node = root;
  for (const [depth, key] of setting.keys.entries()) {
    // Of two entries with one name, the last counts.
    const entry = node.children!.findLast(({ children }) => children![0].value === key);
    if (!entry) {
      const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
      return withMember(document, node, memberLines(setting.keys.slice(depth), wanted, unit), unit);
    }
    node = entry.children![1];
  }
  if (Array.isArray(wanted) && node.type === "array") {
    return withMember(document, node, [written(wanted.at(-1))]);
  }
  return text.slice(0, node.offset) + written(wanted) + text.slice(node.offset + node.length);
}

function memberLines([key, ...inner]: readonly string[], value: unknown, unit: string): string[] {
  if (inner.length === 0) return [`${written(key)}: ${written(value)}`];
  return [`${written(key)}: {`, ...memberLines(inner, value, unit).map((line) => unit + line), "}"];
}

/** Adds a last member to an object or a list, on lines of its own if the others are. */
function withMember(document: Document, parent: Node, lines: string[], unit?: string): string {
  const { text } = document;
  const last = parent.children!.at(-1);
  const afterLast = last ? last.offset + last.length : parent.offset + 1;
  const closer = parent.offset + parent.length - 1;
  const closerLine = document.lineAt(closer);
  const indentationAt = (offset: number) => indentationOf(document.line(document.lineAt(offset)));
  const newline = document.endingAt(closerLine);
  const outer = indentationAt(parent.offset);
  const inner = last ? indentationAt(last.offset) : outer + (unit ?? "  ");
  const block = lines.map((line) => inner + line + newline).join("");

  if (text.slice(document.start(closerLine), closer).trim() === "") {
    const comma = last && !startsWithComma(text.slice(afterLast)) ? "," : "";
    const at = document.start(closerLine);
    return text.slice(0, afterLast) + comma + text.slice(afterLast, at) + block + text.slice(at);
  }
  if (!last && unit) return text.slice(0, closer) + newline + block + outer + text.slice(closer);
  const inline = (last ? ", " : "") + lines.map((line) => line.trim()).join(" ");
  return text.slice(0, afterLast) + inline + text.slice(afterLast);
}

function startsWithComma(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ",";
}
