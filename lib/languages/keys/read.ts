// What can be asked of a file's keys without changing them.
import { Document } from "../../text/document.ts";
import { type Entry, type Outline, titledEntry } from "../outline/entry.ts";
import { formatKey, type Key } from "./key.ts";
import { Layout } from "./layout.ts";
import { leadsSomewhere } from "./locate.ts";
import { type Format, type Node, Refused, tryParse } from "./tree.ts";

export function has(format: Format, text: string, key: Key): boolean {
  const documents = tryParse(format, new Document(text))?.documents;
  // A broken file that may have the key is to be refused, not passed over in silence.
  if (!documents) return key.every((step) => typeof step !== "string" || text.includes(step));
  const [first, ...rest] = key;
  const isIndex = typeof first === "number" &&
    (documents.length > 1 || documents[0].kind === "map");
  if (isIndex) return first < documents.length && leadsSomewhere(documents[first], rest);
  return documents.some((root) => leadsSomewhere(root, key));
}

export function outline(format: Format, text: string, maxDepth: number): Outline {
  const document = new Document(text);
  const layout = new Layout(document, format.comment);
  const entries: Entry[] = [];

  /** Comments are sought only below `floor`, since a line of a long string can look like one. */
  function addChildren({ children }: Node, key: Key, floor: number, parent?: Entry): void {
    if (parent?.depth === maxDepth - 1) return;
    for (const [index, node] of children.entries()) {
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
      entries.push(
        titledEntry({ name: formatKey(inner), parent, first, last, heading, sharesLine }),
      );
      addChildren(node, inner, heading + 1, entries.at(-1));
      floor = last + 1;
    }
  }

  try {
    const { documents } = format.parse(document);
    documents.forEach((root, index) => addChildren(root, documents.length > 1 ? [index] : [], 0));
  } catch (error) {
    if (!(error instanceof Refused || error instanceof RangeError)) throw error;
    const unreadLine = error instanceof Refused ? document.lineNear(error.offsets[0]) : 0;
    return { entries: [], unreadLine };
  }
  return { entries: entries.sort((a, b) => a.first - b.first) };
}
