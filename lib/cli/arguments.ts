import { parseArgs } from "node:util";
import type { RunOptions } from "../fs/run_options.ts";
import { UsageError } from "./exit.ts";

const SUBCOMMANDS = ["read", "grep", "recover", "mcp", "guide"] as const;
export type Command = typeof SUBCOMMANDS[number] | "edit";

interface Flag {
  type: "boolean" | "string";
  short?: string;
  commands: readonly Command[];
}

const ALL = [...SUBCOMMANDS, "edit"] as const;
const IN_A_ROOT = ["edit", "recover", "read", "grep", "mcp"] as const;
const EDITING = ["edit", "recover", "mcp"] as const;
const ONE_EDIT = ["edit", "recover"] as const;
const grepFlag = (short: string, type: Flag["type"]): Flag => ({ type, short, commands: ["grep"] });

const FLAGS = {
  "help": { type: "boolean", short: "h", commands: ALL },
  "version": { type: "boolean", commands: ALL },
  "root": { type: "string", commands: IN_A_ROOT },
  "allow-read": { type: "string", commands: IN_A_ROOT },
  "allow-write": { type: "string", commands: IN_A_ROOT },
  "deny-read": { type: "string", commands: IN_A_ROOT },
  "deny-write": { type: "string", commands: IN_A_ROOT },
  "dry-run": { type: "boolean", commands: EDITING },
  "strict": { type: "boolean", commands: EDITING },
  "agent": { type: "boolean", commands: IN_A_ROOT },
  "check-syntax": { type: "boolean", commands: EDITING },
  "no-check-syntax": { type: "boolean", commands: EDITING },
  "session": { type: "string", commands: EDITING },
  "translate": { type: "boolean", commands: ONE_EDIT },
  "format": { type: "string", commands: ONE_EDIT },
  "view": { type: "string", commands: ONE_EDIT },
  "json": { type: "boolean", commands: [...ONE_EDIT, "read", "grep"] },
  "grammar": { type: "boolean", commands: ["guide"] },
  "regexp": grepFlag("e", "string"),
  "glob": grepFlag("g", "string"),
  "after-context": grepFlag("A", "string"),
  "before-context": grepFlag("B", "string"),
  "context": grepFlag("C", "string"),
  "fixed-strings": grepFlag("F", "boolean"),
  "ignore-case": grepFlag("i", "boolean"),
  "word-regexp": grepFlag("w", "boolean"),
  // Typed from habit, for what grep does anyway.
  "line-number": grepFlag("n", "boolean"),
  "recursive": grepFlag("r", "boolean"),
  "extended-regexp": grepFlag("E", "boolean"),
} satisfies Record<string, Flag>;

type Name = keyof typeof FLAGS;

/** A command line whose flags are all known, and fit its command. */
export class Arguments {
  readonly command: Command;
  readonly operands: string[];
  #flags = new Map<string, string[]>();

  constructor(args: string[]) {
    const options = Object.fromEntries(
      Object.entries(FLAGS).map(([name, flag]) => [name, { ...flag, multiple: true }]),
    );
    // Not strict: that would refuse a pattern that starts with a dash, in words that are not ours.
    const { values, positionals } = parseArgs({ args, options, strict: false });
    const subcommand = SUBCOMMANDS.find((name) => name === positionals[0]);
    this.command = subcommand ?? "edit";
    this.operands = positionals.slice(subcommand ? 1 : 0);
    for (const [name, given] of Object.entries(values)) this.#addFlag(name, [given!].flat());
  }

  has(name: Name): boolean {
    return this.#flags.has(name);
  }

  values(name: Name): string[] {
    return this.#flags.get(name) ?? [];
  }

  /** The last one given. */
  value(name: Name): string | undefined {
    return this.values(name).at(-1);
  }

  choice<T extends string>(name: Name, choices: readonly T[]): T | undefined {
    const value = this.value(name);
    if (value === undefined || choices.includes(value as T)) return value as T | undefined;
    throw new UsageError(`--${name} takes one of ${choices.join(", ")}`);
  }

  count(name: Name): number | undefined {
    const value = this.value(name);
    if (value === undefined) return undefined;
    if (!/^\d+$/.test(value)) throw new UsageError(`--${name} takes a number of lines`);
    return Number(value);
  }

  limitOperands(most: number): void {
    const extra = this.operands[most];
    if (extra !== undefined) throw new UsageError(`unexpected argument ${extra.slice(0, 80)}`);
  }

  get runOptions(): RunOptions {
    const [checks, skips] = [this.has("check-syntax"), this.has("no-check-syntax")];
    if (checks && skips) throw new UsageError("give --check-syntax or --no-check-syntax, not both");
    return {
      root: this.value("root"),
      permissions: {
        allowRead: this.#paths("allow-read"),
        allowWrite: this.#paths("allow-write"),
        denyRead: this.#paths("deny-read"),
        denyWrite: this.#paths("deny-write"),
      },
      strict: this.has("strict"),
      agent: this.has("agent"),
      dryRun: this.has("dry-run"),
      checkSyntax: checks || skips ? checks : undefined,
    };
  }

  #paths(name: Name): string[] | undefined {
    const paths = this.values(name).flatMap((list) => list.split(","));
    if (paths.includes("")) throw new UsageError(`--${name} has an empty path`);
    return paths.length > 0 ? paths : undefined;
  }

  #addFlag(name: string, values: (string | boolean)[]): void {
    const written = `${name.length > 1 ? "--" : "-"}${name.slice(0, 80)}`;
    if (!Object.hasOwn(FLAGS, name)) throw new UsageError(`unknown flag ${written}`);
    const { type, commands }: Flag = FLAGS[name as Name];
    if (!commands.includes(this.command)) {
      throw new UsageError(
        `${written} does not go with ${this.command.replace("edit", "an edit")}`,
      );
    }
    for (const value of values) {
      // An unset shell variable or a forgotten value must not swallow a flag such as --dry-run.
      const isMissing = typeof value !== "string" || (name !== "regexp" && /^(--|$)/.test(value));
      if (type === "string" && isMissing) throw new UsageError(`${written} needs a value`);
      if (type === "boolean" && value !== true) throw new UsageError(`${written} takes no value`);
    }
    this.#flags.set(name, values.map(String));
  }
}
