import type { Document, Span } from "../../text/document.ts";
import { partitionPoint } from "../../text/lists.ts";
import { nodesOfType, type SyntaxNode } from "../trees/syntax_tree.ts";
import { COMMENTS, type Rules } from "./rules.ts";

/** A comment, or else a decorator or an attribute. */
export interface Margin extends Span {
  isComment: boolean;
}

/** Comments that speak of the whole file, or of a region, and never of the declaration below. */
const PRAGMA = new RegExp(
  [
    String.raw`^#!|^\/[/*]!|^\/\/\/\s*<(reference|amd-)|^\/\/\s*(go:build|\+build)\b`,
    String
      .raw`(^\W*|\n\W*)@(ts-(no)?check|(no)?flow|jsx\w*|\w+-environment|file(overview)?|module)(\s|\*|$)`,
    String.raw`^\W*(eslint-(disable|enable|env)|globals? [\w$]+[,:]|biome-ignore-all)(?!-)`,
    String.raw`^\W*(deno-\w+-ignore-file|(end)?region\b(?<=#\s?\w+)|Code generated .* DO NOT EDIT)`,
    String.raw`^\W*(frozen_string_literal|(en)?coding|typed|vim?|mypy|pyright|ruff|flake8):`,
    String.raw`^\W*(-\*- |SPDX-[\w-]+:|pylint: skip-file|shellcheck shell=)`,
  ].join("|"),
);

const LICENCE =
  /copyright\s*(\(c\)|©|\d{4})|^\W*(Copyright|©)|@licen[cs]e|licen[cs]ed (under|to)|all rights reserved|\b(MIT|BSD|Apache|Public) Licen[cs]e|\bLICENSE file/im;

const DOC_BLOCK = /^\/\*\*(?![*/])/;
/** Tags that only the documentation of a declaration has, and those of one that stands alone. */
const DECLARATION_TAG = /@(param|returns?|throws|api|public|private|protected|deprecated)\b/;
const STANDALONE_TAG =
  /@(typedef|callback|event|name|namespace|external|defgroup|section|import)\b/;

const LONE_MACRO = /[A-Z_][A-Z_\d]*[ \t\r]*\n[ \t\r]*\n\s*/y;

/** The comments, decorators and attributes of a file, which move the ends of a declaration. */
export class Margins {
  #marks: Margin[] = [];
  #byStart = new Map<number, Margin>();
  #byEnd = new Map<number, Margin>();
  #setsDocsApart?: boolean;

  constructor(
    root: SyntaxNode,
    private readonly rules: Rules,
    private readonly document: Document,
  ) {
    for (const node of nodesOfType(root, [...COMMENTS, ...rules.marks ?? []])) {
      const [start, end] = [node.startIndex, this.#beforeBlanks(node.endIndex)];
      const margin = { start, end, isComment: COMMENTS.includes(node.type) };
      if (!margin.isComment) this.#marks.push(margin);
      this.#byStart.set(start, margin);
      if (!this.#byEnd.has(end)) this.#byEnd.set(end, margin);
    }
  }

  /**
   * What belongs to the declaration at `offset` and lies before it, in order: every mark, and the
   * comments up to an empty line. Only the first declaration of a file can have a licence above it.
   */
  above(offset: number, isFirst: boolean): Margin[] {
    const { document } = this;
    const depth = this.#depthOfLine(offset);
    const passed: Margin[] = [];
    let count = 0;
    let isApart = false;
    for (let at = offset, margin; (margin = this.#byEnd.get(this.#beforeBlanks(at)));) {
      const emptyLines = document.lineAt(at) - document.lineAt(margin.end) - 1;
      const isBridged = emptyLines === 1 && !passed.some(({ isComment }) => isComment) &&
        this.#documentsAcrossGap(margin);
      const hasGap = emptyLines > 0 && !isBridged;
      const isBound = !margin.isComment || this.rules.docComment?.test(this.document.slice(margin));
      isApart = !isBound && (isApart || hasGap || this.#isForeign(margin, depth));
      passed.push(margin);
      at = margin.start;
      // A comment after other code speaks of that code.
      if (!isApart && (!margin.isComment || this.startsLine(at))) count = passed.length;
    }
    const own = passed.slice(0, count).reverse();
    return isFirst ? this.#withoutLicence(own) : own;
  }

  /** The marks and comments from `offset` on, and the offset of the code after them. */
  from(offset: number): { margins: Margin[]; code: number } {
    const margins: Margin[] = [];
    for (let margin; (margin = this.#byStart.get(offset)); offset = this.#afterBlanks(margin.end)) {
      margins.push(margin);
    }
    return { margins, code: offset };
  }

  marksWithin(start: number, end: number): Margin[] {
    const marks = this.#marks;
    const countBefore = (at: number) => partitionPoint(marks.length, (i) => marks[i].start < at);
    return marks.slice(countBefore(start), countBefore(end));
  }

  /** C's grammar takes a macro such as `__BEGIN_DECLS` for the type of what comes far below it. */
  afterLoneMacro(offset: number): number {
    LONE_MACRO.lastIndex = offset;
    return LONE_MACRO.test(this.document.text) ? this.from(LONE_MACRO.lastIndex).code : offset;
  }

  /** Where blocks end by indentation, a node can hold the comments of what comes next. */
  endOf(node: SyntaxNode): number {
    const depth = this.#depthOfLine(node.startIndex);
    let end = this.#beforeBlanks(node.endIndex);
    for (let margin; (margin = this.#byEnd.get(end))?.isComment;) {
      if (this.startsLine(margin!.start) && this.#depthOfLine(margin!.start) > depth) break;
      end = this.#beforeBlanks(margin!.start);
    }
    return end;
  }

  startsLine(offset: number): boolean {
    return this.#beforeBlanks(offset) <= this.document.start(this.document.lineAt(offset));
  }

  /** Whether the rest of the line holds only comments that end on it, after a `,` or `;`. */
  endsLine(offset: number): boolean {
    const lineEnd = this.document.contentEnd(this.document.lineNear(offset - 1));
    let at = this.#afterBlanks(offset);
    if (/[,;]/.test(this.document.text.charAt(at))) at = this.#afterBlanks(at + 1);
    while (at < lineEnd) {
      const margin = this.#byStart.get(at);
      if (!margin?.isComment || margin.end > lineEnd) return false;
      at = this.#afterBlanks(margin.end);
    }
    return true;
  }

  /**
   * Some projects leave an empty line between a doc block and what it documents. A file's head or a
   * section's title looks the same, so it takes a tag such as `@param`, or the file's own habit.
   */
  #documentsAcrossGap(comment: Margin): boolean {
    if (this.rules.docOpener) {
      return this.document.slice(this.#firstOfRun(comment)) === this.rules.docOpener;
    }
    const text = this.document.slice(comment);
    if (!DOC_BLOCK.test(text) || STANDALONE_TAG.test(text)) return false;
    if (DECLARATION_TAG.test(text)) return true;
    this.#setsDocsApart ??= this.#mostTaggedDocsStandApart();
    return this.#setsDocsApart && this.#beforeBlanks(comment.start) > 0;
  }

  /** The top one of some comments with no empty line between them. */
  #firstOfRun(comment: Margin): Margin {
    const { document } = this;
    for (let above; (above = this.#byEnd.get(this.#beforeBlanks(comment.start))); comment = above) {
      if (document.lineAt(comment.start) - document.lineAt(above.end) > 1) break;
    }
    return comment;
  }

  #mostTaggedDocsStandApart(): boolean {
    const { document } = this;
    const tagged = [...this.#byStart.values()].filter((m) =>
      DECLARATION_TAG.test(this.document.slice(m))
    );
    const apart = tagged.filter(({ end }) =>
      document.lineAt(this.#afterBlanks(end)) - document.lineAt(end) > 1
    );
    return apart.length > tagged.length / 2;
  }

  /** A comment that lies deeper than a declaration is the last of the block above. */
  #isForeign(comment: Margin, depth: number): boolean {
    return this.#depthOfLine(comment.start) > depth || PRAGMA.test(this.document.slice(comment));
  }

  /** A licence in line comments goes on for as long as they start alike. */
  #withoutLicence(margins: Margin[]): Margin[] {
    const openerOf = (margin?: Margin) =>
      margin && /^\W\S?[/*]?/.exec(this.document.slice(margin))![0].trim();
    let last = margins.findLastIndex((m) => m.isComment && LICENCE.test(this.document.slice(m)));
    const opener = openerOf(margins[last]);
    while (opener && !opener.includes("*") && openerOf(margins[last + 1]) === opener) last++;
    return margins.slice(last + 1);
  }

  #depthOfLine(offset: number): number {
    return this.document.depthOf(this.document.lineNear(offset));
  }

  #beforeBlanks(offset: number): number {
    while (/\s/.test(this.document.text.charAt(offset - 1))) offset--;
    return offset;
  }

  #afterBlanks(offset: number): number {
    while (/\s/.test(this.document.text.charAt(offset))) offset++;
    return offset;
  }
}
