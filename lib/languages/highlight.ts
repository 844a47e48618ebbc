import type { Highlight } from "./colors.ts";
import { runJob } from "./jobs.ts";
import type { Grammar } from "./languages.ts";

export type { Highlight };

/** The stretches of `text` to colour, in order. A diff reads well enough without any. */
export function highlight(language: Grammar, text: string): Promise<Highlight[]> {
  return runJob("colors", { language, text }).catch(() => []);
}
