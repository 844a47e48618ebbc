import { byteLength } from "../text/utf8.ts";

/** The estimate that Codex uses too. */
const BYTES_PER_TOKEN = 4;

/** The totals since the router started. Its fields are the JSON of `GET /metrics`. */
export class Metrics {
  calls = 0;
  /** How many calls were refused for each reason. */
  readonly rejections: Record<string, number> = {};
  /** How the lines of rejected rows and ranges lay to those of confirmed aliases. */
  readonly aliasRelations: Record<string, number> = {};
  readonly estimatedTokens = { scripts: 0, patches: 0, reports: 0 };

  countTokens(kind: keyof Metrics["estimatedTokens"], text: string): void {
    this.estimatedTokens[kind] += Math.ceil(byteLength(text) / BYTES_PER_TOKEN);
  }

  tally(table: "rejections" | "aliasRelations", keys: Iterable<string>): void {
    for (const key of keys) this[table][key] = (this[table][key] ?? 0) + 1;
  }
}
