// Claude Code's `Read(…)`, `Edit(…)` and `Write(…)` rules. Each is a line of a .gitignore, in any
// letter case, whose start says where it is anchored.
import { dirname, join, relative } from "node:path";
import type { ParseError } from "jsonc-parser";
import { z } from "zod";
import type { Access, Veto } from "../../fs/permissions.ts";
import { RequestError } from "../../fs/request_error.ts";
import { isWithin } from "../../fs/resolver.ts";
import { lazily } from "../../text/lazy.ts";
import { withoutBom } from "../../text/utf8.ts";
import { innermostOf, type Survey } from "../survey.ts";
import type { Terms } from "./terms.ts";

const loadIgnore = lazily(() => import("ignore"));
const loadJsonc = lazily(() => import("jsonc-parser"));

const MANAGED = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];
const List = z.array(z.string()).optional();
const Settings = z.object({ permissions: z.object({ deny: List, ask: List }).optional() });

interface Rule {
  /** As it is written, and where. */
  text: string;
  file: string;
  list: "deny" | "ask";
  tool: string;
  pattern: string;
}

/** `projects` are the folders whose settings count. Their rules hold in all of the `checkouts`. */
export async function rulesOfClaude(
  projects: readonly string[],
  checkouts: readonly string[],
  survey: Survey,
): Promise<Pick<Terms, "veto" | "settingsFiles">> {
  const home = survey.environment("HOME");
  const configuration = survey.environment("CLAUDE_CONFIG_DIR") ?? (home && join(home, ".claude"));
  const userFile = configuration && join(configuration, "settings.json");
  const settingsFiles = [
    ...MANAGED.flatMap((folder) => managedFilesIn(folder, survey)),
    ...userFile ? [userFile] : [],
    ...projects.flatMap((project) =>
      ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name))
    ),
  ];
  const files = await Promise.all(settingsFiles.map((file) => readRules(file, survey)));
  const rules = files.flatMap(({ rules }) => rules);
  const fault = files.find(({ fault }) => fault)?.fault;

  const anchorsOf = ({ pattern, file }: Rule): Anchors => {
    if (pattern.startsWith("//")) return { folders: ["/"] };
    if (pattern.startsWith("~/")) return { folders: home ? [home] : [] };
    if (pattern.startsWith("/") && file === userFile) return { folders: [dirname(file)] };
    return { folders: [...new Set([...projects, ...checkouts])], checkouts };
  };
  const judges = await Promise.all(
    rules.filter(({ pattern }) => !pattern.startsWith("!")).map(async (rule) => ({
      rule,
      matches: await matcherOf(rule, exceptionsTo(rule, rules), anchorsOf(rule), survey),
    })),
  );
  const veto: Veto = (access, location, otherNames) => {
    const names = [location, ...otherNames];
    const broken = judges.find(({ rule, matches }) => binds(rule, access) && names.some(matches));
    if (broken) return reasonOf(broken.rule);
    if (fault && access === "write") return `Claude Code's rules cannot be known, as ${fault}`;
  };
  return { veto, settingsFiles };
}

function managedFilesIn(folder: string, survey: Survey): string[] {
  const parts = survey.list(join(folder, "managed-settings.d"));
  return [join(folder, "managed-settings.json"), ...parts.filter((path) => path.endsWith(".json"))];
}

/** The rules that can be made out in a damaged file still hold. */
async function readRules(file: string, survey: Survey): Promise<{ rules: Rule[]; fault?: string }> {
  let text: string;
  try {
    text = withoutBom(survey.text(file) ?? "").trim();
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return { rules: [], fault: error.message };
  }
  if (text === "") return { rules: [] };
  const errors: ParseError[] = [];
  const json = (await loadJsonc()).parse(text, errors, { allowTrailingComma: true });
  const isSound = errors.length === 0 && Settings.safeParse(json).success;
  const rules = (["deny", "ask"] as const).flatMap((list) =>
    [json?.permissions?.[list]].flat().flatMap((text) => {
      // A bare Edit or Write turns off Claude Code's own tool, to have ours used in its place.
      const rule = text === "Read" ? "Read(//**)" : String(text).trim();
      const [, tool, pattern] = /^(Read|Edit|Write)\((.+)\)$/s.exec(rule) ?? [];
      return tool ? [{ text, file, list, tool, pattern }] : [];
    })
  );
  return { rules, fault: isSound ? undefined : `${file} is not valid; have the user correct it` };
}

/** `Read(!.env.example)` takes a path out of the relative rules above it in the same list. */
function exceptionsTo(rule: Rule, rules: readonly Rule[]): string[] {
  if (/^~?\//.test(rule.pattern)) return [];
  return rules.slice(rules.indexOf(rule))
    .filter(({ file, list, tool }) =>
      file === rule.file && list === rule.list && tool === rule.tool
    )
    .flatMap(({ pattern }) => pattern.startsWith("!") ? [`!${lineOf(pattern.slice(1))}`] : []);
}

/** The folders that a pattern starts from. None of them reaches into one of the `checkouts`. */
interface Anchors {
  folders: readonly string[];
  checkouts?: readonly string[];
}

async function matcherOf(
  { pattern }: Rule,
  exceptions: string[],
  { folders, checkouts = [] }: Anchors,
  survey: Survey,
): Promise<(path: string) => boolean> {
  const { default: ignore } = await loadIgnore();
  const below = (folder: string, lines: string[]) => {
    const rules = ignore({ allowRelativePaths: true }).add(lines);
    return (path: string) =>
      path !== folder && isWithin(path, folder) && rules.ignores(relative(folder, path));
  };
  const line = lineOf(pattern);
  // The names before the first wildcard can be symlinks, and the rule holds where they lead.
  const names = line.split("/");
  const firstWild = names.findIndex((name) => /[*?[\\]/.test(name));
  const rest = firstWild < 0 ? "" : names.splice(firstWild).join("/");
  const matchers = folders.map((given) => survey.real(given)).flatMap((folder) => {
    const fits = below(folder, [line, ...exceptions]);
    const direct = (path: string) =>
      isWithin(folder, innermostOf(checkouts, path) ?? "/") && fits(path);
    const target = survey.real(join(folder, ...names));
    if (target === join(folder, ...names) && !names.includes("..")) return [direct];
    return [direct, rest ? below(target, [`/${rest}`]) : (path: string) => isWithin(path, target)];
  });
  return (path) => matchers.some((matches) => matches(path));
}

/** `./.env` becomes `.env` and `secrets/**` becomes `secrets`, so both match at any depth. */
function lineOf(pattern: string): string {
  const line = pattern.replace(/^(\/|~)(?=\/)|^\.\//, "").replace(/\/\*\*$/, "");
  return /^[./]?$/.test(line) ? "**" : line.replace(/^#/, "\\#");
}

/** What may not be read may not be edited either. */
function binds({ tool }: Rule, access: Access): boolean {
  return access === "write" || tool === "Read";
}

function reasonOf({ text, file, list }: Rule): string {
  return list === "deny"
    ? `${file} denies ${text}`
    : `${file} has the user asked before ${text}, and hpatch cannot ask`;
}
