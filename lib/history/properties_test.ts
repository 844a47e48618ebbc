// Random reads, edits, other writers' edits, undos and upheavals, against a model in which each line
// has an identity of its own.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { HostedWorkspace } from "../engine/workspace.ts";
import { dyingAt, Killed } from "../testing/faulty_disk.ts";
import { add, patchOf, row } from "../testing/inputs.ts";
import { inTree, readTree, stateBeside } from "../testing/tree.ts";
import { joinLines } from "../text/escape.ts";
import { shortHash } from "../text/hash.ts";
import { MIB } from "../text/limits.ts";
import { History } from "./history.ts";

/** Two different lines with one hash. */
function collision() {
  const seen = new Map();
  for (let n = 0;; n++) {
    const text = `line ${n}`;
    if (seen.has(shortHash(text))) return [seen.get(shortHash(text)), text];
    seen.set(shortHash(text), text);
  }
}

const SETTINGS = {
  seed: Number(Deno.env.get("SEED") ?? 1),
  numRuns: Number(Deno.env.get("RUNS") ?? 60),
  endOnFailure: true,
};

const COMMON = ["", "}", "}", "return x", ...collision()];
// `undefined` stands for a line that no other is like.
const text = fc.constantFrom(...COMMON, undefined, undefined);
const texts = fc.array(text, { maxLength: 3 });
const movesOf = (kinds) =>
  fc.array(
    fc.record({ kind: fc.constantFrom(...kinds), at: fc.nat(), length: fc.nat(2), texts }),
    { maxLength: 25, size: "max" },
  );
const BY_ROWS = ["read", "read", "type", "type", "add", "patch", "undo"];
const BY_TAGS = ["readTagged", "typeTagged", "typeTagged", "typeTagged"];
const OTHERS = ["other", "other"];
const UPHEAVALS = ["kill", "kill", "rename", "flood"];

const STORE_BYTES = 4 * MIB;

const contentOf = (lines) => joinLines(lines.map(({ text }) => text));

class Game {
  /** For each row, what it was last printed for: a line, and the content that held it. */
  #printed = new Map();
  /** Each content that the file has had, with its lines. */
  #versions = new Map();
  /** What each reader was shown under a tag: a version's lines, and the first and last of them. */
  #readers = [];
  #undoable = [];
  #count = 0;
  hasOthers = false;
  /** After a kill or a flood, the log has more or fewer edits than the model. */
  isLogKnown = true;
  isOver = false;
  proved = 0;

  constructor(root, start) {
    this.root = root;
    this.#become(this.#fresh(start));
    Deno.writeTextFileSync(this.file, contentOf(this.lines));
  }

  get file() {
    return join(this.root, "f");
  }

  get workspace() {
    return this.#open({});
  }

  #open(options, host) {
    const history = new History([stateBeside(this.root)], true, { maxBytes: STORE_BYTES });
    const settings = { root: this.root, accept: ["all"], ...options };
    return new HostedWorkspace(settings, { history, ...host });
  }

  async read({ at, length }) {
    const start = at % this.lines.length + 1;
    this.#show((await this.workspace.read({ path: "f", start, end: start + 4 * length })).text);
  }

  type(move) {
    return this.#send("type", move, 1);
  }

  add(move) {
    return this.#send("add", { ...move, texts: [...move.texts, undefined] }, 0);
  }

  async readTagged({ at, length }) {
    const first = at % this.lines.length;
    const last = Math.min(first + 4 * length, this.lines.length - 1);
    const request = { path: "f", start: first + 1, end: last + 1 };
    const [header] = (await this.#open({ agent: true }).read(request)).text.split("\n");
    this.#readers.push({ header, lines: this.lines, first, last });
  }

  /** Some reader replaces lines by their numbers. They must all still be there, and together. */
  async typeTagged({ at, length, texts }) {
    if (this.#readers.length === 0) return;
    const { header, lines, first, last } = this.#readers[at % this.#readers.length];
    const top = first + (at >> 8) % (last - first + 1);
    const meant = lines.slice(top, Math.min(top + length, last, lines.length - 2) + 1);
    if (meant.length === 0) return;
    const added = this.#fresh(texts);
    const value = JSON.stringify(contentOf(added));
    const script = `${header}\ntype ${top + 1}..${top + meant.length} ${value}\n`;
    const { succeeded, text } = await this.workspace.edit(script);
    const index = this.lines.indexOf(meant[0]);
    const isIntact = index >= 0 && meant.every((line, i) => this.lines[index + i] === line);
    if (succeeded) {
      assert.ok(isIntact, `${script} was accepted, though its lines have changed`);
      this.#edited(this.lines.toSpliced(index, meant.length, ...added));
      this.proved++;
    } else assert.match(text, /row-stale/);
    assert.equal(Deno.readTextFileSync(this.file), contentOf(this.lines));
  }

  /** Its context is the whole file, so that it has one place. */
  async patch(move) {
    const { at, removed, added } = this.#splice(move);
    const signed = (sign, lines) => lines.map(({ text }) => sign + text);
    const input = patchOf(
      "*** Update File: f",
      ...signed(" ", this.lines.slice(0, at)),
      ...signed("-", removed),
      ...signed("+", added),
      ...signed(" ", this.lines.slice(at + removed.length)),
    );
    assert.equal((await this.workspace.edit(input)).succeeded, true);
    this.#edited(this.lines.toSpliced(at, removed.length, ...added));
  }

  /** A script that changes two files dies at some write. The next edit finds both, or neither. */
  async kill({ at }) {
    const [before, [line]] = [readTree(this.root), this.#fresh([undefined])];
    const script = `in f\nadd EOF "${line.text}\\n"\nnew g${line.id}\ntype "new"`;
    await this.#open({ agent: true }, { fs: dyingAt(1 + at % 8) }).edit(script)
      .catch((error) => assert.ok(error instanceof Killed, error));
    await this.#open({ agent: true }).edit("in f");
    const after = readTree(this.root);
    const isDone = `g${line.id}` in after;
    if (isDone) this.#become([...this.lines, line]);
    const made = isDone ? { f: contentOf(this.lines), [`g${line.id}`]: "new" } : {};
    assert.deepEqual(after, { ...before, ...made });
    [this.#undoable, this.isLogKnown] = [[], false];
  }

  rename() {
    const root = join(dirname(this.root), `root ${++this.#count}`);
    Deno.renameSync(this.root, root);
    this.root = root;
  }

  /** In another project, edits more than the store can hold. */
  async flood() {
    const root = Deno.makeTempDirSync({ dir: dirname(this.root) });
    for (const name of ["a", "b", "c"]) {
      const text = `${++this.#count}`.padEnd(STORE_BYTES * 0.4, "x");
      assert.ok((await this.#open({ root }).edit(patchOf(add(name, text)))).succeeded);
    }
    this.isLogKnown = false;
  }

  /**
   * Another writer removes any lines, and adds lines that are new. If it put back a line like one that
   * it removed, nobody could tell that from leaving it alone.
   */
  other(move) {
    const { at, removed, added } = this.#splice({
      ...move,
      texts: move.texts.map(() => undefined),
    });
    this.#become(this.lines.toSpliced(at, removed.length, ...added));
    Deno.writeTextFileSync(this.file, contentOf(this.lines));
    this.hasOthers = true;
  }

  async undo() {
    const last = this.#undoable.at(-1);
    if (!last && !this.isLogKnown) return false;
    const { succeeded } = await this.workspace.undo();
    if (succeeded || this.isLogKnown) {
      assert.equal(succeeded, last?.after === contentOf(this.lines));
    }
    if (succeeded) this.#become(this.#undoable.pop().before);
    assert.equal(Deno.readTextFileSync(this.file), contentOf(this.lines));
    return succeeded;
  }

  /** Sends a row that was printed at some time. It must land on its line, or be refused. */
  async #send(command, { at, texts }, removes) {
    if (this.#printed.size === 0) return;
    const [target, line] = [...this.#printed][at % this.#printed.size];
    const added = this.#fresh(texts);
    const index = this.lines.findIndex(({ id }) => id === line.id);
    if (index === this.lines.length - 1) return;
    const value = JSON.stringify(contentOf(added));
    const result = await this.workspace.edit(`in f\n${command} ${target} ${value}\n`);
    if (result.succeeded) {
      assert.notEqual(index, -1, `${target} was accepted, though its line is gone`);
      this.#edited(this.lines.toSpliced(index, removes, ...added));
      this.proved++;
    } else if (index >= 0 && !this.hasOthers && this.isLogKnown) {
      assert.match(result.text, /two readings/);
    }
    assert.equal(Deno.readTextFileSync(this.file), contentOf(this.lines));
    const shown = result.text.replace(/^.*?reason row-stale:.*/, "");
    // To refuse a row for having two readings does not give it a new one.
    this.#show(/two readings/.test(result.text) ? shown.replaceAll(` ${target}`, "") : shown);
  }

  /** The last line is never touched, so that the file is never empty. */
  #splice({ at, length, texts }) {
    at %= this.lines.length;
    return {
      at,
      removed: this.lines.slice(0, -1).slice(at, at + length),
      added: this.#fresh(texts),
    };
  }

  #fresh(texts) {
    return texts.map((text) => ({ id: ++this.#count, text: text ?? `only ${this.#count}` }));
  }

  #edited(lines) {
    const after = contentOf(lines);
    if (after !== contentOf(this.lines)) this.#undoable.push({ before: this.lines, after });
    this.#become(lines);
  }

  /** If a content comes back with other identities, rows have two true answers, and the game ends. */
  #become(lines) {
    const earlier = this.#versions.get(contentOf(lines)) ?? lines;
    this.isOver = earlier.some(({ id }, i) => id !== lines[i].id);
    this.#versions.set(contentOf(lines), this.lines = lines);
  }

  #show(output) {
    for (const shown of output.match(/\d+:\w{4}/g) ?? []) {
      const line = this.lines[parseInt(shown) - 1];
      if (line && row(parseInt(shown), line.text) === shown) this.#printed.set(shown, line);
    }
  }
}

const start = fc.array(text, { minLength: 4, maxLength: 16 }).map((all) => [...all, undefined]);

function play(kinds, finish) {
  const property = fc.asyncProperty(
    start,
    movesOf(kinds),
    (texts, moves) =>
      inTree({}, async (root) => {
        const game = new Game(root, texts);
        const first = readTree(root);
        await game.read({ at: 0, length: 9 });
        await game.readTagged({ at: 0, length: 9 });
        for (const one of moves) if (!game.isOver) await game[one.kind](one);
        await finish(game, () => assert.deepEqual(readTree(root), first));
      }),
  );
  return fc.assert(property, SETTINGS);
}

const LANDINGS = {
  "a row": [...BY_ROWS, ...OTHERS],
  "among several readers and writers, a number under a tag": [
    ...BY_TAGS,
    ...OTHERS,
    "patch",
    "undo",
  ],
  "through kills, renames and a full store, each": [
    ...BY_ROWS,
    ...BY_TAGS,
    ...OTHERS,
    ...UPHEAVALS,
  ],
};

for (const [subject, kinds] of Object.entries(LANDINGS)) {
  Deno.test(`${subject} lands on the line that it was printed for, or on none`, async () => {
    let proved = 0;
    await play(kinds, (game) => proved += game.proved);
    assert.ok(proved > SETTINGS.numRuns, `only ${proved} targets were accepted`);
  });
}

Deno.test("undoing everything restores every byte", () =>
  play(
    [...BY_ROWS, ...BY_TAGS],
    async (game, isAsAtFirst) => {
      while (await game.undo());
      isAsAtFirst();
    },
  ));
