import { partitionPoint } from "./lists.ts";

/** A text with LF in place of each CRLF, and the way between its offsets and the original's. */
export class WithLineFeeds {
  readonly text: string;
  /** Where in `text` the line ends are that have lost their CR. */
  readonly shortened: number[] = [];

  /** With `keepsCr` it is the text as it is, for a search that asks for a CR itself. */
  constructor(original: string, keepsCr: boolean) {
    const shorten = (
      _: string,
      at: number,
    ) => (this.shortened.push(at - this.shortened.length), "\n");
    this.text = keepsCr ? original : original.replace(/\r\n/g, shorten);
  }

  toOriginal(at: number): number {
    return at + partitionPoint(this.shortened.length, (i) => this.shortened[i] < at);
  }

  fromOriginal(at: number): number {
    return at - partitionPoint(this.shortened.length, (i) => this.shortened[i] + i < at);
  }
}
