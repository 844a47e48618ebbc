import { type Event, EVENT_ID, getScalarValue, parseEvents, YAMLException } from "js-yaml";
import { Document } from "../../text/document.ts";
import { quote } from "../../text/escape.ts";
import { fatalFault, type SyntaxFault } from "../syntax_fault.ts";

const TOO_SHALLOW = "deficient indentation";

export function yamlFaults(text: string): SyntaxFault[] {
  let error = firstError(text);
  // The standard wants a closing bracket deeper than its key, but the common parsers do not.
  if (error?.reason === TOO_SHALLOW) error = firstError(text.replace(/^(?= *[\]}])/gm, " "));
  if (!error) return [];
  const document = new Document(text);
  const { line = 0, column = 0 } = error.mark ?? {};
  const offset = document.start(Math.min(line, document.lineCount)) + column;
  const hint = error.reason === TOO_SHALLOW ? ", or a bracket or quote above is left open" : "";
  return [fatalFault(text, offset, error.reason + hint)];
}

/** No value is built, so any tag is allowed, and aliases cannot multiply the work. */
function firstError(text: string): YAMLException | undefined {
  try {
    checkNames(text, parseEvents(text, { maxDepth: Infinity }));
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** Throws at a key that its mapping has already, or at an alias that no anchor precedes. */
function checkNames(text: string, events: readonly Event[]): void {
  const anchors = new Set<string>();
  const open: { keys?: Set<string>; children: number }[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    if (event.type === EVENT_ID.DOCUMENT) {
      anchors.clear();
      open.push({ children: 0 });
      continue;
    }
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type !== EVENT_ID.ALIAS) anchors.add(anchor);
    else if (!anchors.has(anchor)) {
      YAMLException.throwAt(text, event.anchorStart, `no anchor is named ${quote(anchor)}`);
    }

    // The children of a mapping are a key, its value, a key, and so on.
    const parent = open.at(-1)!;
    const isKey = parent.children++ % 2 === 0;
    if (event.type === EVENT_ID.MAPPING) open.push({ keys: new Set(), children: 0 });
    else if (event.type === EVENT_ID.SEQUENCE) open.push({ children: 0 });
    else if (event.type === EVENT_ID.SCALAR && parent.keys && isKey) {
      const key = getScalarValue(text, event);
      // Common parsers let a mapping merge in several others.
      if (parent.keys.has(key) && key !== "<<") {
        YAMLException.throwAt(text, event.valueStart, `the key ${quote(key)} is repeated`);
      }
      parent.keys.add(key);
    }
  }
}
