// The server does not write the settings that govern it, or a model could lift its own limits.
import { join, relative } from "node:path";
import type { Veto } from "../fs/permissions.ts";
import { isWithin } from "../fs/resolver.ts";
import type { Survey } from "./survey.ts";

/** At any depth, as a client can be started in any folder. A worktree is a checkout, no setting. */
const SETTING =
  /\/(\.mcp\.json|\.claude\.json|\.claude(?!\/worktrees(\/|$))|\.(codex|gemini|cursor|vscode))(\/|$)/i;

/** Where a symlink at one of these leads is a setting too, whatever it is called. */
const CAN_BE_LINKS = [
  ".mcp.json",
  ".claude",
  ".codex",
  ".codex/config.toml",
  ".gemini",
  ".gemini/settings.json",
  ".cursor",
  ".cursor/mcp.json",
  ".cursor/permissions.json",
  ".vscode",
  ".vscode/mcp.json",
  ".vscode/settings.json",
];

interface Places {
  /** The folders whose settings are in force, and further files that are. */
  projects: readonly string[];
  files: readonly string[];
  /** The folders that are open for writing. Only what lies below one is judged by its name. */
  open: readonly string[];
  /** The paths of `--allow-write`, which can name a setting. */
  named: readonly string[];
}

export function guardSettings({ projects, files, open, named }: Places, survey: Survey): Veto {
  const bearsTheName = (path: string) => {
    const around = open.filter((folder) => isWithin(path, folder));
    return around.length > 0 &&
      around.every((folder) => SETTING.test(`/${relative(folder, path)}`));
  };
  const linkedSettings = () =>
    projects.flatMap((project) => CAN_BE_LINKS.map((name) => join(project, name)))
      .flatMap((path) => survey.real(path) === path ? [] : [survey.real(path)]);
  let settings: string[] | undefined;
  return (access, location, otherNames) => {
    if (access === "read") return undefined;
    settings ??= [...linkedSettings(), ...files.map((file) => survey.real(file))];
    const setting = settings.find((setting) => isWithin(location, setting));
    const isNamed = named.some((path) =>
      isWithin(location, path) && (SETTING.test(path) || (setting && isWithin(path, setting)))
    );
    const isSetting = bearsTheName(location) ||
      (!isNamed && (setting || otherNames.some(bearsTheName)));
    if (isSetting) return "it is a setting of the client, unless --allow-write names it";
  };
}
