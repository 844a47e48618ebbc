// What can be asked of a file's keys without changing them.
import { Document } from "../../text/document.ts";
import { formatKey, type Key } from "./key.ts";
import { Layout } from "./layout.ts";
import { leadsSomewhere } from "./locate.ts";
import { type Format, type Node, Refused, tryParse } from "./tree.ts";

/** A key or an item. Lines count from 0. */
export interface KeyEntry {
  /** As KEY spells it. */
  name: string;
  depth: number;
  /** The first of the comment lines directly above it, or else its heading. */
  first: number;
  last: number;
  heading: number;
  /** Whether its lines hold other data too. A comma or a comment after it is none. */
  sharesLine: boolean;
}

export interface KeyOutline {
  entries: KeyEntry[];
  /** The line of a syntax error. */
  unreadLine?: number;
}

export function has(format: Format, text: string, key: Key): boolean {
  const documents = tryParse(format, new Document(text))?.documents;
  // A broken file that may have the key is to be refused, not passed over in silence.
  if (!documents) {
    return key.every((step) => typeof step !== "string" || text.includes(step));
  }
  const [first, ...rest] = key;
  const isIndex = typeof first === "number" &&
    (documents.length > 1 || documents[0].kind === "map");
  if (isIndex) return first < documents.length && leadsSomewhere(documents[first], rest);
  return documents.some((root) => leadsSomewhere(root, key));
}

export function outline(format: Format, text: string, maxDepth: number): KeyOutline {
  const document = new Document(text);
  const layout = new Layout(document, format.comment);
  const entries: KeyEntry[] = [];

  /** Comments are sought only below `floor`, since a line of a long string can look like one. */
  function addChildren(parent: Node, key: Key, depth: number, floor: number): void {
    if (depth >= maxDepth) return;
    for (const [index, node] of parent.children.entries()) {
      const inner = [...key, node.name ?? index];
      const heading = document.lineNear(node.entryStart);
      const last = document.lineNear(
        layout.afterDeeperComments(node.end, layout.column(node.entryStart)),
      );
      const first = layout.startsLine(node.entryStart)
        ? layout.firstCommentAbove(heading, floor)
        : heading;
      const after = layout.skip(node.end, " \t,");
      const sharesLine = node.isScattered || !layout.startsLine(node.entryStart) ||
        after !== layout.lineEnd(after);
      entries.push({ name: formatKey(inner), depth, first, last, heading, sharesLine });
      addChildren(node, inner, depth + 1, heading + 1);
      floor = last + 1;
    }
  }

  try {
    const { documents } = format.parse(document);
    documents.forEach((root, index) =>
      addChildren(root, documents.length > 1 ? [index] : [], 0, 0)
    );
  } catch (error) {
    if (!(error instanceof Refused || error instanceof RangeError)) throw error;
    return {
      entries: [],
      unreadLine: error instanceof Refused ? document.lineNear(error.offsets[0]) : 0,
    };
  }
  return { entries: entries.sort((a, b) => a.first - b.first) };
}
