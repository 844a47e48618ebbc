// Describes what a build offers to programs, as lists that a later build must still contain.
import { capture } from "../../scripts/run.ts";
import { withServer } from "./mcp_client.ts";
import { inTree, isolatedIn } from "./tree.ts";

type Json = { [key: string]: Json } | Json[] | string | number | boolean | null;

const EDITS = [
  'in a\ntype "one" "1"\n',
  'in a\ntype 1:7692 "1"\n',
  'in a\ntype 1:0000 "1"\n',
  "new b.py\ntype <<PATCH\n(\nPATCH\n",
  "*** Begin Patch\n*** Update File: a\n*** Move to: c\n-one \n+1\n*** Add File: c\n*** End Patch\n",
  "*** Begin Patch\n*** Update File: a\n-three\n+3\n*** Delete File: a/b\n*** End Patch\n",
  "*** Begin Patch\n*** End Patch\n",
];

/** Each export of a module, with the members and literal types that it mentions. */
export async function exportsOf(module: string): Promise<Record<string, string[]>> {
  const { stdout } = await capture(Deno.execPath(), ["doc", "--json", module]);
  const [{ symbols }] = Object.values<{ symbols: { name: string }[] }>(JSON.parse(stdout).nodes);
  const wordsOf = (name: string): string[] => {
    const text = JSON.stringify(
      symbols.find((symbol) => symbol.name === name) ?? "",
      (key, value) => key === "jsDoc" || key === "resolution" ? undefined : value,
    );
    const all = (pattern: RegExp) => Array.from(text.matchAll(pattern), ([, word]) => word);
    return [
      ...all(/"(?:name|string)":"(.*?)"/g),
      ...all(/"extends":\[\{"repr":"(\w+)"/g).flatMap(wordsOf),
    ];
  };
  return Object.fromEntries(symbols.map(({ name }) => [name, [...new Set(wordsOf(name))].sort()]));
}

/** The fields that `--json` prints, with their types, as in `outcome.stage: string`. */
export async function jsonFieldsOf([program, ...words]: string[]): Promise<string[]> {
  const runs = [
    ...EDITS.map((input) => [["--session", "s.json"], input] as const),
    ...[["--translate"], ["--translate", "--format", "git"]].map((args) =>
      [args, EDITS[0]] as const
    ),
    ...[["read", "a"], ["read", "absent"], ["grep", "one"]].map((args) => [args, ""] as const),
  ];
  const fields: string[] = [];
  for (const [i, [args, input]] of runs.entries()) {
    await inTree({ a: "one\ntwo\n" }, async (cwd) => {
      const options = { cwd, env: isolatedIn(cwd) };
      const { stdout } = await capture(program, [...words, ...args, "--json"], input, options);
      fields.push(...leavesOf(JSON.parse(stdout), `run ${i + 1} `));
    });
  }
  return [...new Set(fields)];
}

/** Each MCP tool's arguments, as in `read path: string`, and which of them it requires. */
export function mcpArgumentsOf(
  command: string[],
): Promise<{ taken: string[]; required: string[] }> {
  return inTree({}, (cwd) =>
    withServer([...command, "mcp"], cwd, async ({ client }) => {
      const { tools } = await client.listTools();
      return {
        taken: tools.flatMap(({ name, inputSchema: { properties = {} } }) =>
          Object.entries(properties).map(([argument, schema]) =>
            `${name} ${argument}: ${(schema as { type: string }).type}`
          )
        ),
        required: tools.flatMap(({ name, inputSchema: { required = [] } }) =>
          required.map((argument) => `${name} ${argument}`)
        ),
      };
    }));
}

function leavesOf(value: Json, path: string): string[] {
  if (typeof value !== "object" || value === null) return [`${path}: ${typeof value}`];
  if (Array.isArray(value)) {
    return [
      `${path}: array`,
      ...value.flatMap((v) => leavesOf(v, `${path}[]`)),
    ];
  }
  return Object.entries(value).flatMap(([key, field]) => leavesOf(field, `${path}.${key}`));
}
