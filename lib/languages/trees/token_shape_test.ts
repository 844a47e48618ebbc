import assert from "node:assert/strict";
import { runJob } from "../jobs.ts";

Deno.test("a comma before a closing bracket counts only where it changes the meaning", async () => {
  const cases = [
    ["python", "go(a, b)", "go(\n  a,\n  b,\n)", true],
    ["python", "go(\n  a,\n)", "go(a)", true],
    ["typescript", "x = { a: [1] };", "x = {\n  a: [\n    1,\n  ],\n};", true],
    ["javascript", "go(a /* b */);", "go(\n  a, /* b */\n);", true],
    ["python", "x = (a)", "x = (\n  a,\n)", false],
    ["python", "x[a]", "x[\n  a,\n]", false],
    ["javascript", "x = [];", "x = [\n  ,\n];", false],
    ["javascript", "x = [a,];", "x = [a,,];", false],
    ["javascript", 'go("a");', 'go("a,");', false],
  ];
  for (const [language, fragment, text, expected] of cases) {
    const whole = { start: 0, end: text.length };
    const found = await runJob("haveShape", { language, text }, fragment.split("\n"), [whole]);
    assert.deepEqual(found, [expected], text);
  }
});
