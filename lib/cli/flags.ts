import { type Flag, SUBCOMMANDS } from "./commands.ts";
import { SEARCH_FLAGS } from "./search_flags.ts";

const ALL = [...SUBCOMMANDS, "edit"] as const;
const IN_A_ROOT = ALL.filter((command) => command !== "guide");
const ONE_EDIT = ["edit", "recover"] as const;
const ONE_CHANGE = [...ONE_EDIT, "undo", "redo", "init"] as const;
const WRITING = [...ONE_CHANGE, "mcp"] as const;
const JUDGING = [...ONE_EDIT, "mcp", "route"] as const;
const READING = ["read", "grep", "outline"] as const;

export const FLAGS = {
  "help": { type: "boolean", short: "h", commands: ALL },
  "version": { type: "boolean", commands: ALL },
  "root": { type: "string", commands: IN_A_ROOT },
  "allow-read": { type: "string", commands: IN_A_ROOT },
  "allow-write": { type: "string", commands: IN_A_ROOT },
  "deny-read": { type: "string", commands: IN_A_ROOT },
  "deny-write": { type: "string", commands: IN_A_ROOT },
  "agent": { type: "boolean", commands: ALL },
  "max-bytes": { type: "string", commands: IN_A_ROOT },
  "no-history": { type: "boolean", commands: IN_A_ROOT },
  "encoding": { type: "string", commands: [...ONE_EDIT, ...READING, "undo", "redo", "log", "mcp"] },
  "dry-run": { type: "boolean", commands: WRITING },
  "in-place": { type: "boolean", commands: WRITING },
  "fsync": { type: "boolean", commands: WRITING },
  "strict": { type: "boolean", commands: JUDGING },
  "accept": { type: "string", commands: JUDGING },
  "check-syntax": { type: "boolean", commands: JUDGING },
  "no-check-syntax": { type: "boolean", commands: JUDGING },
  "session": { type: "string", commands: [...ONE_EDIT, "mcp", "confirm"] },
  "translate": { type: "boolean", commands: ONE_EDIT },
  "format": { type: "string", commands: ONE_EDIT },
  "view": { type: "string", commands: ONE_CHANGE },
  "json": { type: "boolean", commands: [...ONE_CHANGE, ...READING, "log"] },
  "clear": { type: "boolean", commands: ["log"] },
  "grammar": { type: "boolean", commands: ["guide"] },
  "approve": { type: "boolean", commands: ["init"] },
  "replace": { type: "boolean", commands: ["init"] },
  "upstream": { type: "string", commands: ["route"] },
  "port": { type: "string", commands: ["route"] },
  ...SEARCH_FLAGS,
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

/** Flags that exclude each other. */
export const RIVALS: FlagName[][] = [["check-syntax", "no-check-syntax"], ["view", "json"]];
