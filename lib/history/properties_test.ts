// Random reads, edits, other writers' edits and undos, against a model in which each line has an
// identity of its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { openWorkspace } from "../mod.ts";
import { patchOf, row } from "../testing/inputs.ts";
import { inTree, readTree, stateBeside } from "../testing/tree.ts";
import { joinLines } from "../text/escape.ts";
import { shortHash } from "../text/hash.ts";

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
const move = fc.record({
  kind: fc.constantFrom("read", "read", "type", "type", "add", "patch", "other", "other", "undo"),
  at: fc.nat(),
  length: fc.nat(2),
  texts,
});

const contentOf = (lines) => joinLines(lines.map(({ text }) => text));

class Game {
  /** For each row, what it was last printed for: a line, and the content that held it. */
  #printed = new Map();
  /** Each content that the file has had, with its lines. */
  #versions = new Map();
  #undoable = [];
  #count = 0;
  hasOthers = false;
  isOver = false;
  proved = 0;

  constructor(root, start) {
    this.file = join(root, "f");
    this.workspace = openWorkspace({ root, history: stateBeside(root), accept: ["all"] });
    this.#become(this.#fresh(start));
    Deno.writeTextFileSync(this.file, contentOf(this.lines));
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
    const { succeeded } = await this.workspace.undo();
    assert.equal(succeeded, last?.after === contentOf(this.lines));
    if (succeeded) this.#become(this.#undoable.pop().before);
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
    } else if (index >= 0 && !this.hasOthers) assert.match(result.text, /two readings/);
    assert.equal(Deno.readTextFileSync(this.file), contentOf(this.lines));
    this.#show(result.text.replace(/^.*?reason row-stale:.*/, ""));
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

function play(moves, finish) {
  const property = fc.asyncProperty(start, moves, (texts, moves) =>
    inTree({}, async (root) => {
      const game = new Game(root, texts);
      const first = readTree(root);
      await game.read({ at: 0, length: 9 });
      for (const one of moves) if (!game.isOver) await game[one.kind](one);
      await finish(game, () => assert.deepEqual(readTree(root), first));
    }));
  return fc.assert(property, SETTINGS);
}

Deno.test("a row lands on the line that it was printed for, or on none", async () => {
  let proved = 0;
  await play(fc.array(move, { maxLength: 25, size: "max" }), (game) => proved += game.proved);
  assert.ok(proved > SETTINGS.numRuns, `only ${proved} rows were accepted`);
});

Deno.test("undoing everything restores every byte", () =>
  play(
    fc.array(move.filter(({ kind }) => kind !== "other"), { maxLength: 25, size: "max" }),
    async (game, isAsAtFirst) => {
      while (await game.undo());
      isAsAtFirst();
    },
  ));
