// Turns a pattern's tree into steps for the `Machine`.
import { RequestError } from "../../fs/request_error.ts";
import { cached } from "../../text/lists.ts";
import { type CharacterTest, characterTest } from "./characters.ts";
import { type Node, nodesOf, type Syntax } from "./syntax.ts";

/**
 * A slot holds an offset: two for each group, then one for each repeat, where its turn began. A
 * `memo` numbers a step that need not be tried twice at one offset, and is -1 for any other.
 */
export type MatchStep =
  | { op: "character"; test: CharacterTest; isBackward: boolean; next: MatchStep }
  | { op: "run"; test: CharacterTest; memo: number; next: MatchStep }
  | { op: "assert"; regex: RegExp; next: MatchStep }
  | { op: "fork"; next: MatchStep; otherwise: MatchStep; memo: number }
  | { op: "save" | "clear" | "advanced"; slot: number; next: MatchStep }
  | { op: "look"; body: MatchStep; isNegated: boolean; next: MatchStep }
  | { op: "again"; slot: number; ignoreCase: boolean; isBackward: boolean; next: MatchStep }
  | { op: "match" };

export interface Program {
  start: MatchStep;
  slots: number;
  memos: number;
  /** With lookaround or a backreference some steps have no memo, and time has no bound. */
  isLinear: boolean;
}

const MAX_NODES = 200_000;
const MATCH: MatchStep = { op: "match" };

export function compileProgram(syntax: Syntax): Program {
  return new Compiler(syntax).compile();
}

/** How a node is reached: lookbehind reads backward, and no lookaround has memos. */
interface Context {
  isBackward: boolean;
  hasMemos: boolean;
}

class Compiler {
  #tests = new Map<string, CharacterTest>();
  #slots: number;
  #memos = 0;
  #nodes = 0;

  constructor(private readonly syntax: Syntax) {
    this.#slots = 2 * syntax.groups.length;
  }

  compile(): Program {
    const kinds = new Set(nodesOf(this.syntax.root).map(({ kind }) => kind));
    const hasMemos = !kinds.has("backreference");
    const whole: Node = { kind: "group", body: this.syntax.root, index: 0 };
    const start = this.#steps(whole, MATCH, { isBackward: false, hasMemos });
    const isLinear = hasMemos && !kinds.has("lookaround");
    return { start, slots: this.#slots, memos: this.#memos, isLinear };
  }

  /** The steps that match `node` and go on to `next`. */
  #steps(node: Node, next: MatchStep, context: Context): MatchStep {
    if (++this.#nodes > MAX_NODES) {
      throw new RequestError(
        `the pattern, with its repeats written out, passes ${MAX_NODES} parts`,
      );
    }
    const { isBackward } = context;
    switch (node.kind) {
      case "character":
        return { op: "character", test: this.#test(node), isBackward, next };
      case "assertion":
        return { op: "assert", regex: new RegExp(node.source, "uy"), next };
      case "sequence":
        return (isBackward ? node.parts : node.parts.toReversed())
          .reduce((rest, part) => this.#steps(part, rest, context), next);
      case "choice":
        return node.parts.map((part) => this.#steps(part, next, context))
          .reduceRight((otherwise, first) => this.#fork(first, otherwise, context));
      case "group": {
        const [first, last] = isBackward ? [1, 0] : [0, 1];
        const close: MatchStep = { op: "save", slot: 2 * node.index + last, next };
        const body = this.#steps(node.body, close, context);
        return { op: "save", slot: 2 * node.index + first, next: body };
      }
      case "lookaround": {
        const body = this.#steps(node.body, MATCH, { isBackward: node.isBehind, hasMemos: false });
        return { op: "look", body, isNegated: node.isNegated, next };
      }
      case "backreference": {
        const { group, ignoreCase } = node;
        return { op: "again", slot: 2 * Number(group), ignoreCase, isBackward, next };
      }
      case "repeat":
        return this.#repeat(node, next, context);
    }
  }

  #repeat(node: Node & { kind: "repeat" }, next: MatchStep, context: Context): MatchStep {
    const { body, min, max, isLazy } = node;
    const slot = this.#slots++;
    const groups = nodesOf(body).flatMap((inner) => inner.kind === "group" ? [inner.index] : []);
    // Each turn forgets what the groups caught in the turn before.
    const turn = (then: MatchStep) =>
      groups.flatMap((group) => [2 * group, 2 * group + 1]).reduce<MatchStep>(
        (next, slot) => ({ op: "clear", slot, next }),
        this.#steps(body, then, context),
      );
    // An optional turn must match something, or (a*)* would never end.
    const optional = (then: MatchStep) => {
      const take: MatchStep = body.kind === "character"
        ? turn(then)
        : { op: "save", slot, next: turn({ op: "advanced", slot, next: then }) };
      return isLazy ? this.#fork(next, take, context) : this.#fork(take, next, context);
    };
    let rest = next;
    if (max !== Infinity) {
      for (let count = min; count < max; count++) rest = optional(rest);
    } else if (body.kind === "character" && !isLazy && !context.isBackward) {
      rest = { op: "run", test: this.#test(body), memo: this.#memo(context), next };
    } else {
      const loop = this.#fork(next, next, context);
      rest = Object.assign(loop, optional(loop));
    }
    for (let count = 0; count < min; count++) rest = turn(rest);
    return rest;
  }

  #fork(next: MatchStep, otherwise: MatchStep, context: Context): MatchStep {
    return { op: "fork", next, otherwise, memo: this.#memo(context) };
  }

  #memo({ hasMemos }: Context): number {
    return hasMemos ? this.#memos++ : -1;
  }

  #test({ source, ignoreCase }: Node & { kind: "character" }): CharacterTest {
    return cached(this.#tests, `${ignoreCase} ${source}`, () => characterTest(source, ignoreCase));
  }
}
