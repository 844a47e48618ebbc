import assert from "node:assert/strict";
import { join } from "node:path";
import { openWorkspace } from "../engine/workspace.ts";
import { add, patchOf } from "../testing/inputs.ts";
import { inTree } from "../testing/tree.ts";
import { Translator } from "./translator.ts";

const TREE = {
  "lf": "x\ny\n",
  "crlf": "x\r\ny\r\n",
  "mixed": "x\r\ny\n",
  "open": "x\ny",
  "run.sh": { content: "x\n", mode: 0o755 },
  "link": { symlink: "lf" },
  "sub/a": "x\n",
  "latin": { content: Uint8Array.of(0xe9, 0x0a) },
};

function translate(input, { from = ".", isBehindSymlink = false } = {}) {
  return inTree(TREE, (root) => {
    const options = { root: join(root, from), permissions: { allowWrite: [root] } };
    return new Translator(openWorkspace(options), isBehindSymlink)
      .translate({ name: "hpatch", input });
  });
}

const REFUSED = {
  "a moved symlink": ["in link\nmv other\n", /cannot move the symlink "link"/],
  "a new file with CRLF": ['new b\ntype "x\\r\\n"\n', /cannot choose the line ends of "b"/],
  "CRLF in a file of LF": ['in lf\ntype "x" "a\\r\\nb"\n', /cannot choose the line ends/],
  "a final newline removed": ['in lf\ntype "y\\n" "y"\n', /cannot choose the line ends/],
  "a mode": ["in lf\nmode 755\n", /a patch cannot .*mode/],
  "a name that a header trims": ['new b\u00a0\ntype "x\\n"\n', /cannot name /],
};
for (const [name, [script, reason]] of Object.entries(REFUSED)) {
  Deno.test(`a patch cannot carry ${name}`, async () => {
    const { content, reasons, report } = await translate(script);
    assert.match(content.text, reason);
    assert.match(content.text, /; nothing was changed; do that part with a shell command\n$/);
    assert.deepEqual([content.patch, reasons, report], ["", ["translated-failure"], undefined]);
  });
}

const CARRIED = {
  "a file of CRLF": ['in crlf\ntype "x" "a\\nb"\n', /^$/],
  "a removed symlink": ["in link\nrm\n", /^$/],
  "an edit through a symlink": ['in link\ntype "x" "a"\n', /^$/],
  "a final newline added": ['in open\nadd EOF "\\n"\n', /^$/],
  "a file with no final newline": ['in open\ntype "x" "a"\n', /open: Codex added a final newline/],
  "mixed line ends": ['in mixed\ntype "x" "a"\n', /mixed: line ends are mixed/],
  "a moved program": ["in run.sh\nmv go.sh\n", /go\.sh: the move did not keep mode 755/],
};
for (const [name, [script, notes]] of Object.entries(CARRIED)) {
  Deno.test(`a patch carries ${name}`, async () => {
    const { content } = await translate(script);
    assert.match(content.patch, /^\*\*\* Begin Patch\n/);
    assert.match(content.notes, notes);
  });
}

Deno.test("a path climbs out of the directory only if that is behind no symlink", async () => {
  const script = 'in ../lf\ntype "x" "a"\n';
  assert.match((await translate(script, { from: "sub" })).content.patch, /Update File: \.\.\/lf/);
  const { content } = await translate(script, { from: "sub", isBehindSymlink: true });
  assert.match(content.text, /cannot follow "\.\."/);
});

Deno.test("a patch is no script", async () => {
  const { content } = await translate(patchOf(add("b", "x")));
  assert.deepEqual([content.patch, content.text], [
    "",
    "hpatch: this tool takes a script, not a patch or a diff\n",
  ]);
});
