// Tries the syntax checks on real code. Arguments: any of damage, comments and go; by default all.
// Needs python3, npm, and for the last go and gofmt.
import { basename, join } from "node:path";
import { applyForHostRoot, type HostTranslation } from "../../lib/mod.ts";
import { inTree } from "../../lib/testing/tree.ts";
import { Document } from "../../lib/text/document.ts";
import { capture } from "../run.ts";
import { Dice, goLibrary, npmSources, pythonLibrary, type Sample } from "./samples.ts";

const TRIALS_OF_EACH = 1000;

const DAMAGE: Record<string, (line: string) => string> = {
  "indent": (line) => line.trim() && `    ${line}`,
  "dedent": (line) => line.replace(/^ {4}(?= *\S)/, ""),
  "lost bracket": (line) => line.replace(/[()[\]{}](?=[^()[\]{}]*$)/, ""),
  "lost colon": (line) => line.replace(/:$/, ""),
};

const AST_JUDGE = `
import ast, json, sys
def parses(text):
    try: return bool(ast.parse(text))
    except SyntaxError: return False
print(json.dumps([parses(text) for text in json.load(sys.stdin)]))`;

async function pythonAccepts(texts: string[]): Promise<boolean[]> {
  const { stdout } = await capture("python3", ["-c", AST_JUDGE], JSON.stringify(texts));
  return JSON.parse(stdout);
}

/** Runs one command on a copy of a sample, and gives the result and the text that it leaves. */
function tryOn(
  { path, document }: Sample,
  command: string,
): Promise<HostTranslation & { text: string }> {
  const name = basename(path);
  return inTree({ [name]: document.content }, async (root) => ({
    ...await applyForHostRoot(root, `in ${name}\n${command}\n`),
    text: Deno.readTextFileSync(join(root, name)),
  }));
}

async function measureDamage(): Promise<void> {
  const [samples, dice] = [await pythonLibrary(), new Dice(1)];
  for (const [kind, damage] of Object.entries(DAMAGE)) {
    const trials = [];
    while (trials.length < TRIALS_OF_EACH) {
      const sample = dice.pick(samples);
      const { document } = sample;
      const line = dice.below(document.lineCount);
      const damaged = damage(document.line(line));
      if (damaged === "" || damaged === document.line(line)) continue;
      const { text } = document;
      trials.push({
        place: `${sample.path}:${line + 1}`,
        asked: text.slice(0, document.start(line)) + damaged +
          text.slice(document.contentEnd(line)),
        result: await tryOn(sample, `type ${document.row(line)} ${JSON.stringify(damaged)}`),
      });
    }
    const isValid = await pythonAccepts(trials.map(({ asked }) => asked));
    const endsValid = await pythonAccepts(trials.map(({ result }) => result.text));
    const missed = trials.filter((_, i) => !endsValid[i]);
    const refused = trials.filter(({ result }, i) => isValid[i] && result.diagnostic);
    const valid = isValid.filter(Boolean).length;
    console.log(
      `${kind}: of ${trials.length - valid} invalid edits ${missed.length} got through; ` +
        `of ${valid} valid edits ${refused.length} were refused`,
    );
    for (const { place } of [...missed, ...refused]) console.log(`  ${place}`);
  }
}

async function measureComments(): Promise<void> {
  const sets = [["Python", "#", await pythonLibrary()], ["npm", "//", await npmSources()]] as const;
  for (const [name, marker, samples] of sets) {
    await tally(`${name}: files that took a comment`, samples, async (sample) => {
      const { diagnostic } = await tryOn(sample, `add EOF "${marker} a comment\\n"`);
      return diagnostic === "";
    });
  }
}

async function measureGo(): Promise<void> {
  await tally("Go: files treated as gofmt treats them", await goLibrary(), async (sample) => {
    const stripped = sample.document.text.replace(/^[ \t]+/gm, "");
    const gofmt = await capture("gofmt", [], `${stripped}\n`);
    const ours = await tryOn({ ...sample, document: new Document(stripped) }, 'add EOF "\\n"');
    if (gofmt.code === 0) return ours.text === gofmt.stdout;
    // Without its indentation, a comment can turn into a malformed line directive.
    console.log(`  refused by gofmt: ${sample.path}`);
    return ours.diagnostic !== "";
  });
}

async function tally(
  label: string,
  samples: readonly Sample[],
  passes: (sample: Sample) => Promise<boolean>,
): Promise<void> {
  let passed = 0;
  for (const sample of samples) {
    if (await passes(sample)) passed++;
    else console.log(`  failed: ${sample.path}`);
  }
  console.log(`${label}: ${passed} of ${samples.length}`);
}

const PARTS: Record<string, () => Promise<void>> = {
  damage: measureDamage,
  comments: measureComments,
  go: measureGo,
};
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await PARTS[name]();
