import assert from "node:assert/strict";
import { Alignment } from "./alignment.ts";

/** One letter is one line. Each old line gives its new place, `-` if it changed, `?` if in doubt. */
const CASES = {
  "lines move down together": ["axbx", "NNaxbx", "2345"],
  "a changed line does not pass for its twin": ["axbx", "aNbx", "0-23"],
  "of two equal neighbours, either can be the one that is left": ["axxb", "axb", "0??2"],
  "and either can be the one that is new": ["axb", "axxb", "0?3"],
  "a block keeps its lines when it moves": ["axbcxd", "cxdaxb", "345012"],
  "equal bodies do not follow each other's heads": ["fxygxyhxy", "hxygxyfxy", "???3?????"],
  "a lone line far away is no proof of a move": ["rabcd", "Nabcdr", "?1234"],
};

for (const [name, [before, after, wanted]] of Object.entries(CASES)) {
  Deno.test(name, () => {
    const alignment = new Alignment([...before], [...after]);
    const fates = [...before].map((_, line) => alignment.fateOf(line))
      .map(({ kind, line }) => ({ untouched: line, changed: "-", doubtful: "?" })[kind]);
    assert.equal(fates.join(""), wanted);
  });
}
