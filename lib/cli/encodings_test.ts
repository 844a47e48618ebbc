// Each encoding is tried through the command, since the executable's runtime can lack one.
import assert from "node:assert/strict";
import { join } from "node:path";
import iconv from "iconv-lite";
import { hpatch } from "../testing/command.ts";
import { inTree } from "../testing/tree.ts";

const LABELS_BY_LETTER = {
  "é": "utf-16le utf-16be macintosh iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-10 iso-8859-13 " +
    "iso-8859-14 iso-8859-15 iso-8859-16 windows-1250 windows-1252 windows-1254 windows-1257 " +
    "windows-1258",
  "ж": "ibm866 iso-8859-5 koi8-r koi8-u windows-1251",
  "λ": "iso-8859-7 windows-1253",
  "ש": "iso-8859-8 windows-1255",
  "ب": "iso-8859-6 windows-1256",
  "ก": "windows-874",
  "中": "gbk gb18030 big5 euc-jp shift_jis euc-kr",
};

Deno.test("a file is edited in each encoding", () =>
  inTree({}, async (cwd) => {
    const path = join(cwd, "a.txt");
    for (const [letter, labels] of Object.entries(LABELS_BY_LETTER)) {
      for (const label of labels.split(" ")) {
        Deno.writeFileSync(path, iconv.encode(`${letter}\nold\n`, label));
        const script = `in a.txt\ntype "old" "new ${letter}"\n`;
        const { code, stderr } = await hpatch(cwd, ["--encoding", label], script);
        assert.deepEqual([code, stderr], [0, ""], label);
        const expected = iconv.encode(`${letter}\nnew ${letter}\n`, label);
        assert.deepEqual([...Deno.readFileSync(path)], [...expected], label);
      }
    }
  }));
