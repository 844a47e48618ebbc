import { type Event, EVENT_ID, getScalarValue, parseEvents, YAMLException } from "js-yaml";
import { quote } from "../../text/escape.ts";
import { fatalFault, type SyntaxFault } from "../syntax_fault.ts";

/** No value is built, so any tag is allowed, and aliases cannot multiply the work. */
export function yamlFaults(text: string): SyntaxFault[] {
  try {
    checkNames(text, parseEvents(text, { maxDepth: Infinity }));
    return [];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return [fatalFault(text, error.mark?.position ?? 0, error.reason)];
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
