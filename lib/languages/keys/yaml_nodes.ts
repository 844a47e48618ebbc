// The parser's events say where scalars, anchors and tags are. This walks the text beside them, to
// find the dashes, colons and closing brackets too.
import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { endsLine } from "../../text/document.ts";
import { readYaml } from "../parsers/yaml.ts";
import type { Layout } from "./layout.ts";
import { type Node, unparsable } from "./tree.ts";
import { readsAsLiteral } from "./yaml_scalars.ts";

export interface YamlNode extends Node {
  /** The quote, `|`, `>` or bracket that it opens with. Empty if it is plain or a block collection. */
  opener: string;
  /** The end of what introduces it: its colon or dash, then its anchor and tag. */
  slot: number;
  /** Where its anchor's name starts, or -1. */
  anchorStart: number;
  tag: string;
}

const DOCUMENT_MARK = /(?:%.*|---|\.\.\.)(?=\s|$)/y;

export class YamlReader {
  readonly documents: YamlNode[] = [];
  readonly aliases: YamlNode[] = [];
  #anchors = new Map<string, YamlNode>();
  #events: Event[];
  #next = 0;
  #offset = 0;

  constructor(private layout: Layout) {
    const { events, fault } = readYaml(layout.text);
    if (fault) throw unparsable("YAML", fault.message, fault.start);
    this.#events = events;
    while (this.#next < events.length) {
      this.#anchors.clear();
      this.#passDocumentMarks();
      this.#next++;
      this.documents.push(this.#node());
      this.#next++;
    }
    this.#offset = layout.text.length;
    if (this.documents.length === 0) this.documents.push(this.#emptyNode());
  }

  /** Stops after `---`, since another one would start the next document. */
  #passDocumentMarks(): void {
    while (true) {
      const start = DOCUMENT_MARK.lastIndex = this.layout.skip(this.#offset);
      const mark = DOCUMENT_MARK.exec(this.layout.text)?.[0];
      if (mark === undefined) return;
      this.#offset = start + mark.length;
      if (mark === "---") return;
    }
  }

  #emptyNode(parent?: YamlNode): YamlNode {
    const at = this.#offset;
    const place = { entryStart: at, slot: at, start: at, end: at, anchorStart: -1 };
    return { kind: "literal", text: "", opener: "", tag: "", parent, children: [], ...place };
  }

  #node(parent?: YamlNode): YamlNode {
    const { text } = this.layout;
    const event = this.#events[this.#next++];
    const node = this.#emptyNode(parent);
    if (event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return node;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      node.kind = "alias";
      node.text = anchor;
      node.target = this.#anchors.get(anchor);
      node.start = event.anchorStart - 1;
      this.#offset = event.anchorEnd;
      this.aliases.push(node);
    } else {
      if (anchor) this.#anchors.set(anchor, node);
      node.anchorStart = event.anchorStart;
      node.tag = text.slice(event.tagStart, event.tagEnd);
      node.start = node.slot = this.#offset = Math.max(this.#offset, event.anchorEnd, event.tagEnd);
      if (event.type === EVENT_ID.SCALAR) this.#scalar(node, event);
      else this.#collection(node, event);
    }
    node.end = this.#offset;
    return node;
  }

  #scalar(node: YamlNode, event: ScalarEvent): void {
    const { layout } = this;
    if (event.valueStart < 0) return;
    const isPlain = event.style === SCALAR_STYLE.PLAIN;
    node.text = getScalarValue(layout.text, event);
    node.kind = isPlain && node.tag !== "!!str" && readsAsLiteral(node.text) ? "literal" : "string";
    node.start = layout.skip(this.#offset);
    node.opener = isPlain ? "" : layout.text[node.start];
    if (!isBlockScalar(node)) {
      this.#offset = event.valueEnd + node.opener.length;
      return;
    }
    // Most parsers give no last line end where the file has none, so one that is added is new data.
    if (event.valueEnd === layout.text.length && !endsLine(layout.text)) {
      node.text = node.text.replace(/\n$/, "");
    }
    // Empty lines at the end belong to the value only under `|+`.
    const lines = layout.text.slice(event.valueStart, event.valueEnd);
    const own = event.chomping === CHOMPING_MODE.KEEP
      ? lines.replace(/\r?\n$/, "")
      : lines.trimEnd();
    this.#offset = layout.lineEnd(own ? event.valueStart + own.length : node.start);
  }

  #collection(node: YamlNode, event: MappingEvent | SequenceEvent): void {
    const isMap = event.type === EVENT_ID.MAPPING;
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const [opener, closer] = isMap ? "{}" : "[]";
    node.kind = isMap ? "map" : "list";
    node.start = this.layout.skip(this.#offset);
    // The map in `[a: 1]` has no braces.
    if (isFlow && this.#pass(opener)) node.opener = opener;
    while (this.#events[this.#next].type !== EVENT_ID.POP) {
      const entryStart = this.layout.skip(this.#offset);
      if (!isMap && !isFlow) this.#pass("-");
      const name = isMap ? this.#key() : undefined;
      const child = Object.assign(this.#node(node), { name, entryStart });
      node.children.push(child);
      if (name === "<<") {
        const sources = child.kind === "list" ? child.children : [child];
        (node.merged ??= []).push(...sources.map((source) => source.target ?? source));
      }
      if (node.opener) this.#pass(",");
    }
    this.#next++;
    if (node.opener) this.#pass(closer);
  }

  #key(): string {
    const { text } = this.layout;
    const start = this.layout.skip(this.#offset);
    if (text[start] === "?" && /\s/.test(text[start + 1])) this.#pass("?");
    const key = this.#node();
    this.#pass(":");
    return key.kind === "string" ? key.text : text.slice(key.start, key.end);
  }

  #pass(mark: string): boolean {
    const at = this.layout.skip(this.#offset);
    const isThere = this.layout.text[at] === mark;
    if (isThere) this.#offset = at + 1;
    return isThere;
  }
}

export function isBlockScalar({ opener }: YamlNode): boolean {
  return opener === "|" || opener === ">";
}
