import { dirname } from "node:path";
import { failureOf } from "../fs/file_system.ts";
import { append, partitionPoint } from "../text/lists.ts";
import type { Instruction } from "./instruction.ts";
import type { Overlay } from "./overlay.ts";

/** Instruction numbers, in order, by the locations that they name and by the parents of those. */
interface Index {
  at: Map<string, number[]>;
  below: Map<string, number[]>;
}

/** Picks out the later instructions that matter to a proof, so that many proofs stay cheap. */
export class Future {
  /** Null if a link lets one name reach what another does. Then every instruction matters. */
  #index?: Index | null;

  constructor(
    private readonly overlay: Overlay,
    private readonly instructions: readonly Instruction[],
  ) {}

  /** Those after `failed` that can touch `locations`, an ancestor or a descendant. */
  *after(failed: Instruction, locations: readonly string[]): Generator<Instruction> {
    if (this.#index === undefined) this.#index = this.#indexFrom(failed);
    const index = this.#index;
    const lists = index && locations.flatMap((location) => [
      index.below.get(location) ?? [],
      ...[location, ...parentsOf(location)].map((place) => index.at.get(place) ?? []),
    ]);
    for (let number = failed.index;;) {
      const nextIn = (list: number[]) =>
        list[partitionPoint(list.length, (i) => list[i] <= number)] ?? Infinity;
      number = lists ? Math.min(...lists.map(nextIn)) : number + 1;
      if (number > this.instructions.length) return;
      yield this.instructions[number - 1];
    }
  }

  #indexFrom(first: Instruction): Index | null {
    const index: Index = { at: new Map(), below: new Map() };
    let hasLinks = false;
    const note = (path: string, number: number) => {
      const location = this.overlay.locate(path);
      const node = this.overlay.at(location);
      hasLinks ||= node?.type === "symlink" || (node?.type === "regular-file" && node.links > 1);
      // A dangling symlink among the parents can come to lead somewhere.
      hasLinks ||= this.overlay.resolver.parentsOf(location).obstacle !== undefined;
      append(index.at, location, number);
      for (const parent of parentsOf(location)) append(index.below, parent, number);
    };
    const error = failureOf(() => {
      for (const { path, destination, index } of this.instructions.slice(first.index - 1)) {
        note(path, index);
        if (destination !== undefined) note(destination, index);
      }
    });
    return error || hasLinks ? null : index;
  }
}

function parentsOf(location: string): string[] {
  return location === "/" ? [] : [dirname(location), ...parentsOf(dirname(location))];
}
