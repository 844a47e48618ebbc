// The names under which hpatch is installed.

/** These are the executable itself, which tells a patch from a script by reading it. */
export const ALIASES = ["apply_patch", "applypatch"];

/** These are shell scripts, because the program cannot see the name that started it. */
export const WRAPPERS = { hread: wrapper("read"), hgrep: wrapper("grep") };

export const COMMANDS = ["hpatch", ...ALIASES, ...Object.keys(WRAPPERS)];

function wrapper(subcommand: string): string {
  return `#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/hpatch" ${subcommand} "$@"\n`;
}
