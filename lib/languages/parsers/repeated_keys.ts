// JSON and YAML can be read in spite of a repeated key, so an old one must not hide other errors.
import { quote } from "../../text/escape.ts";
import { groupBy } from "../../text/lists.ts";
import type { SyntaxFault } from "../syntax_fault.ts";

/** A key that its mapping has already. */
export interface Repeat {
  name: string;
  start: number;
  /** The names of the keys around it. */
  within: string;
}

/** The names that are repeated more often than before. An old repeat may move about freely. */
export function newRepeats(repeats: Repeat[], findOld: () => Repeat[]): SyntaxFault[] {
  if (repeats.length === 0) return [];
  const oldByName = groupBy(findOld(), ({ name }) => name);
  return [...groupBy(repeats, ({ name }) => name)].flatMap(([name, found]) => {
    const old = oldByName.get(name) ?? [];
    if (found.length <= old.length) return [];
    const oldPlaces = new Set(old.map(({ within }) => within));
    const { start } = found.find(({ within }) => !oldPlaces.has(within)) ?? found.at(-1)!;
    return [{ start, end: start + 1, message: repeatedKeyMessage(name) }];
  });
}

export function repeatedKeyMessage(name: string): string {
  return `the key ${quote(name)} is repeated`;
}
