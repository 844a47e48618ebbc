import { type Splice, Spliced } from "../text/splice.ts";
import { Checker } from "./checker.ts";
import { hasGrammar } from "./languages.ts";
import { skeletonOf } from "./skeleton.ts";
import { ParserCrash, type SyntaxFault } from "./syntax_fault.ts";
import { loadParser } from "./tree_sitter.ts";

/** A shorter file is parsed again faster than its skeleton is made. */
const MIN_SKELETON_LENGTH = 10_000;
/** Some errors make a parser far slower than the size of the text suggests. */
const SLOW_TRIAL_MS = 500;

/** A broken edit, ready to be parsed again and again in the search for its cause. */
export interface Specimen<S extends Splice = Splice> {
  checker: Checker;
  edited: Spliced<S>;
  faults: SyntaxFault[];
}

/** The same edits on a skeleton of the baseline, if they fail there just as they did. */
export async function shrink<S extends Splice>(specimen: Specimen<S>): Promise<Specimen<S>> {
  const { language, baseline } = specimen.checker;
  if (!hasGrammar(language) || baseline.text.length < MIN_SKELETON_LENGTH) return specimen;
  try {
    const { splices } = specimen.edited;
    const text = skeletonOf(await loadParser(language), baseline.text, splices);
    const checker = new Checker(language, { ...baseline, text }, true);
    const edited = new Spliced(text, splices);
    const faults = await checker.faults(edited);
    return faults[0]?.start === specimen.faults[0].start ? { checker, edited, faults } : specimen;
  } catch (error) {
    if (error instanceof ParserCrash) return specimen;
    throw error;
  }
}

/** Checks variants of a specimen, up to a total of work. Work is counted so that results repeat. */
export class Trials {
  #workLeft = 2_000_000;
  #workOfOne: number;

  constructor(private readonly specimen: Specimen) {
    // The unit is a character of code. Blanks are quicker to read, and errors slower.
    const { edited: { text }, faults } = specimen;
    this.#workOfOne = text.replace(/\s+/g, "").length + text.length / 32 + 50 * faults.length;
  }

  get isSpent(): boolean {
    return this.#workLeft < this.#workOfOne;
  }

  /** Like `Checker.faults`. It is for the caller to stop once the work is spent. */
  async faults(edited: Spliced, text?: string): Promise<SyntaxFault[]> {
    this.#workLeft -= this.#workOfOne;
    const start = performance.now();
    try {
      return await this.specimen.checker.faults(edited, text);
    } catch (error) {
      if (!(error instanceof ParserCrash)) throw error;
      // The edit is known to be broken, and a variant with no verdict must not hide that.
      this.#workLeft = 0;
      return this.specimen.faults;
    } finally {
      if (performance.now() - start > SLOW_TRIAL_MS) this.#workLeft = 0;
    }
  }
}
