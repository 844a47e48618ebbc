export const SUBCOMMANDS = [
  "read",
  "grep",
  "outline",
  "recover",
  "confirm",
  "undo",
  "redo",
  "log",
  "init",
  "mcp",
  "route",
  "guide",
] as const;

export type Command = typeof SUBCOMMANDS[number] | "edit";

export interface Flag {
  type: "boolean" | "string";
  short?: string;
  commands: readonly Command[];
}
