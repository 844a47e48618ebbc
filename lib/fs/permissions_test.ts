import assert from "node:assert/strict";
import { Policy } from "./permissions.ts";

/** `r` and `w` for what is allowed at each location. */
function rights(permissions, ...locations) {
  const policy = new Policy("/w", { offLimits: ["/w/store"], ...permissions }, (path) => path);
  return locations.map((location) =>
    ["read", "write"].map((access) => policy.refusal(access, location) ? "-" : access[0]).join("")
  ).join(" ");
}

Deno.test("by default the root can be read, and written outside .git in any letter case", () => {
  const locations = ["/w/a", "/w2/a", "/w/.git/a", "/w/d/.Git", "/w/.github/a", "/w/store/a"];
  assert.equal(rights({}, ...locations), "rw -- r- r- rw --");
});

Deno.test("a list replaces the default of its kind, and writing includes reading", () => {
  assert.equal(rights({ allowWrite: ["/out"] }, "/w/a", "/out/a"), "r- rw");
  assert.equal(rights({ allowRead: ["/out"] }, "/w/a", "/out/a"), "-w r-");
  assert.equal(rights({ allowWrite: ["/w/.git"] }, "/w/.git/a"), "rw");
});

Deno.test("denying beats allowing", () => {
  const permissions = { allowWrite: ["/w/d/e"], denyWrite: ["/w/d"], denyRead: ["/w/s"] };
  assert.equal(rights(permissions, "/w/d/e", "/w/s"), "r- --");
});
