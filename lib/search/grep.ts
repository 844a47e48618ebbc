import { Cancellation } from "../fs/cancellation.ts";
import { RequestError } from "../fs/request_error.ts";
import type { WorkTree } from "../fs/work_tree.ts";
import type { Document, Span } from "../text/document.ts";
import { UTF8 } from "../text/encoding.ts";
import { counted } from "../text/escape.ts";
import { describeLimit, MAX_OUTPUT_BYTES } from "../text/limits.ts";
import { take } from "../text/lists.ts";
import type { Note } from "../answer/note.ts";
import { type FileChoice, Walker } from "./files/walker.ts";
import { type Hit, inverted, lineHits, textHits, withContext } from "./hits.ts";
import type { PrintedListing, SearchOptions } from "./listing.ts";
import { type Item, Page } from "./page.ts";
import { compilePattern, type Pattern, type PatternOptions } from "./pattern/pattern.ts";
import { type Sieve, sieveFor } from "./sieve.ts";
import { type Met, searchableText, type TextFile } from "./text_file.ts";
import { COMMAND_WORDING, type Wording } from "./wording.ts";

/** What to search for, and where. */
export interface GrepQuery extends PatternOptions, FileChoice {
  /** A line matches if any of these does. */
  patterns: readonly string[];
  /** Files and directories. The root if there are none. */
  paths?: readonly string[];
  /** Lines of context above each match. */
  before?: number;
  /** Lines of context below it. */
  after?: number;
  /** Find the lines that do not match. */
  invert?: boolean;
  /** The most matching lines to take from one file. */
  maxCount?: number;
  /**
   * In place of rows: the `paths` with a match, those with their `counts` of matching lines, or all
   * the `files` that would be searched.
   */
  output?: "rows" | "paths" | "counts" | "files";
}

interface GrepItem extends Item {
  /** How many matches it shows. */
  matches: number;
}

/** Searches files, and gives each matching or context line once, as a row with its path. */
export async function grep(
  query: GrepQuery,
  tree: WorkTree,
  options: SearchOptions,
): Promise<PrintedListing> {
  const cancellation = new Cancellation(options.signal);
  const search = new Search(query, tree, options);
  for (const file of search.files()) {
    if (await cancellation.requested()) throw new RequestError("cancelled");
    if (!search.takeIn(file)) break;
  }
  return search.finish();
}

class Search {
  #page: Page<GrepItem>;
  #patterns: Pattern[];
  #sieve?: Sieve;
  #wording: Wording;
  #hasFound = false;
  /** What was found after the item that filled the page. */
  #unshown = { matches: 0, files: 0 };

  constructor(
    private readonly query: GrepQuery,
    private readonly tree: WorkTree,
    { maxBytes, wording = COMMAND_WORDING }: SearchOptions,
  ) {
    this.#page = new Page(maxBytes);
    this.#wording = wording;
    try {
      const options = { ...query, multiline: query.multiline ?? false };
      this.#patterns = query.patterns.map((source) => compilePattern(source, options));
    } catch (error) {
      if (!(error instanceof RequestError) || query.fixed) throw error;
      throw new RequestError(`${error.message}; for plain text, pass ${wording.fixed}`);
    }
    const [first, second] = this.#patterns;
    if (first?.requiredText && !second && !query.invert && tree.encoding === UTF8) {
      this.#sieve = sieveFor(first.requiredText);
    }
  }

  files(): Iterable<Met> {
    const { query } = this;
    const walker = new Walker(
      this.tree,
      query,
      (fault) => this.#passOver(`not searched: ${fault}`),
    );
    return walker.files(query.paths?.length ? query.paths : ["."], this.#page.errors);
  }

  /** Returns false if the search ends with this file. */
  takeIn(met: Met): boolean {
    try {
      if (this.query.output === "files") this.#addPath(met.path);
      else this.#search(met);
      return this.#page.isPaged || !this.#page.isFull;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#page.errors.push(`${met.path}: ${error.message}`);
      return false;
    }
  }

  finish(): PrintedListing {
    if (!this.#hasFound && !this.query.fixed) this.#page.notes.push(...this.#hints());
    return this.#page.finish(() => this.#describeRest());
  }

  #search(met: Met): void {
    const { output = "rows", invert } = this.query;
    const file = searchableText(met, this.tree, (message) => this.#passOver(message), this.#sieve);
    if (!file) return;
    // Most files end here, before anything is set up for their lines.
    const mayMatch = (pattern: Pattern) => pattern.nextCandidate(file.document.text, 0) >= 0;
    if (!invert && !this.#patterns.some(mayMatch)) return;
    if (output === "rows" && !this.#page.isFull) this.#addRows(file);
    else this.#addSummary(file);
  }

  #passOver(message: string): void {
    this.#page.notes.push({ kind: "file-passed-over", message });
  }

  *#hitsIn(document: Document): Generator<Hit> {
    const { multiline, invert, maxCount = Infinity } = this.query;
    if (maxCount < 1) return;
    let count = 0;
    const hits = (multiline ? textHits : lineHits)(document, this.#patterns);
    for (const hit of invert ? inverted(hits, document) : hits) {
      this.#hasFound = true;
      yield hit;
      if (++count >= maxCount) return;
    }
  }

  #addRows(file: TextFile): void {
    const page = this.#page;
    const { before = 0, after = 0 } = this.query;
    const { path, document } = file;
    const prefix = `${JSON.stringify(path)}:`;
    for (const { line, hit } of withContext(this.#hitsIn(document), document, before, after)) {
      const matches = Number(line === hit?.first);
      if (page.isFull) this.#unshown.matches += matches;
      else {
        const item = page.lineItem(prefix, file, line, () => this.#matchIn(document, line, hit));
        if (!hit) item.row!.isContext = true;
        page.add({ ...item, matches });
      }
    }
  }

  #addSummary({ path, document }: TextFile): void {
    const { output } = this.query;
    let count = 0;
    for (const _ of this.#hitsIn(document)) {
      count++;
      if (output === "paths" && !this.#page.isPaged) break;
    }
    if (count > 0) this.#addPath(path, count);
  }

  #addPath(path: string, matches = 0): void {
    if (this.#page.isFull) {
      this.#unshown.matches += matches;
      this.#unshown.files++;
    } else if (this.query.output === "counts") {
      const text = `${JSON.stringify(path)}:${matches}\n`;
      this.#page.add({ text, row: { path, count: matches }, matches });
    } else this.#page.add({ text: `${JSON.stringify(path)}\n`, row: { path }, matches });
  }

  /** Where in a line its first match lies. */
  #matchIn(document: Document, line: number, hit?: Hit): Span | undefined {
    if (!hit || this.query.invert) return undefined;
    const offset = document.start(line);
    if (hit.span) {
      return { start: Math.max(0, hit.span.start - offset), end: hit.span.end - offset };
    }
    return this.#patterns.flatMap((pattern) => take(pattern.matches(document.line(line)), 1))[0];
  }

  #describeRest(): Note {
    const { leftOut, isPaged } = this.#page;
    if (!isPaged) {
      const { path, line } = leftOut[0].row!;
      const message = `the output stops before this line, at ${describeLimit(MAX_OUTPUT_BYTES)}`;
      return { kind: "output-cut", path, line, message };
    }
    const count = leftOut.reduce((sum, item) => sum + item.matches, this.#unshown.matches);
    const paths = new Set(leftOut.map(({ row }) => row!.path));
    const files = counted(paths.size + this.#unshown.files, "file");
    const rest = count > 0 ? `${counted(count, "match", "matches")} in ${files}` : files;
    return {
      kind: "output-cut",
      message: `the page is full, with ${rest} left; narrow the search`,
    };
  }

  /** For habits from other tools, which make a pattern find nothing. */
  #hints(): Note[] {
    const { patterns, multiline } = this.query;
    const escapes = patterns.flatMap((source) => source.match(/\\[^]|\[[^\]]*\]?/g) ?? []);
    return [
      escapes.includes("\\|") && "\\| matches a bar; for alternatives, write | alone",
      escapes.includes("\\n") && !multiline &&
      `a match runs across lines only with ${this.#wording.multiline}`,
    ].flatMap((message) => message ? { kind: "pattern-hint" as const, message } : []);
  }
}
