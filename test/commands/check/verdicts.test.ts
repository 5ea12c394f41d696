import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatAddress } from "../../../src/model/address.ts";
import { describeWith } from "../../support/binaries.ts";
import { checked, moved } from "../../support/check.ts";
import { block, run } from "../../support/project.ts";
import { address } from "../../support/sketch.ts";
import { folderWith, writeFiles } from "../../support/workspace.ts";

// Each object has a text of its own in triggers_replace, so a plan replaces one that is put in another's place.
const resource = (name, value, ...lines) => block(`terraform_data.${name}`, ...lines, `triggers_replace = ${value}`);
const one = (name, text) => resource(name, `"${text}-0417"`);
const counted = (name, ...texts) =>
  resource(name, `"\${${JSON.stringify(texts)}[count.index]}-0417"`, `count = ${texts.length}`);
const keyed = (name, texts) => resource(name, '"${each.value}-0417"', `for_each = ${JSON.stringify(texts)}`);
const call = (name, source, line = "") => `module "${name}" {\nsource = "./${source}"\n${line}\n}\n`;
const blocks = (text) =>
  text
    .split("; ")
    .filter(Boolean)
    .map((pair) => moved(...pair.split(" -> ").map((end) => formatAddress(address(end)))))
    .join("");

const MODULES = {
  "plain/main.tf": one("r", "inner"),
  "counted/main.tf": counted("r", "inner"),
  "renamed/main.tf": one("s", "inner") + blocks("r -> s"),
  "unmoved/main.tf": one("s", "inner"),
  "mistyped/main.tf": one("s", "inner") + blocks("r -> ss"),
  "nesting/main.tf": call("i", "../plain"),
  "holding/main.tf": one("r", "inner") + one("a", "alpha"),
};
const BEFORE = {
  a: one("a", "alpha"),
  b: one("b", "beta"),
  c: counted("c", "first", "second"),
  e: keyed("e", { x: "left", y: "right" }),
  m: call("a", "plain"),
};
const z = one("z", "alpha");
const byName = keyed("c", { p: "first", q: "second" });

/** What it is, the parts of `BEFORE` that change, the blocks, and the rules that `check` should find broken. */
// biome-ignore format: a table
const ROWS = [
  ["nothing changes", {}, "", ""],
  ["blocks that were applied long ago", {}, "old -> older; older -> a; e[0] -> e[x]; m.old -> m.a", ""],
  ["a rename", { a: z }, "a -> z", ""],
  ["the same block twice", { a: z }, "a -> z; a -> z", ""],
  ["a chain", { a: z }, "y -> z; a -> y", ""],
  ["a whole resource keeps its keys", { c: counted("z", "first", "second") }, "c -> z", ""],
  ["count to for_each", { c: byName }, "c[0] -> c[p]; c[1] -> c[q]", ""],
  ["different keys", { e: keyed("e", { p: "left", q: "right" }) }, "e[x] -> e[p]; e[y] -> e[q]", ""],
  ["a rename, then other keys", { c: keyed("z", { p: "first", q: "second" }) }, "c -> z; z[0] -> z[p]; z[1] -> z[q]", ""],
  ["two resources become one", { a: keyed("z", { p: "alpha", q: "beta" }), b: "" }, "a -> z[p]; b -> z[q]", ""],
  ["an implied move", { a: counted("a", "alpha") }, "", ""],
  ["a suppressed move that is written out", { a: counted("a", "alpha") }, "old -> a; a -> a[0]", ""],
  ["a rename with a new count", { a: counted("z", "alpha") }, "a -> z[0]", ""],
  ["a renamed call", { m: call("z", "plain") }, "m.a -> m.z", ""],
  ["a call gains a key", { m: call("a", "plain", 'for_each = { k = 1 }') }, "m.a -> m.a[k]", ""],
  ["into a module", { a: "", m: call("a", "holding") }, "a -> m.a.a", ""],
  ["out of a module", { m: one("r", "inner") }, "m.a.r -> r", ""],
  ["a module's own block", { m: call("z", "renamed") }, "m.a -> m.z", ""],
  ["wrapping, resource by resource", { m: call("a", "nesting") }, "m.a.r -> m.a.m.i.r", ""],
  ["a block whose source never was", {}, "never -> nowhere", ""],

  ["no block for a rename", { a: z }, "", "missing-move"],
  ["no block for one key", { c: byName }, "c[0] -> c[p]", "missing-move"],
  ["a mistyped source", { a: z }, "aa -> z", "missing-move"],
  ["a text for an index", { c: byName }, 'c["0"] -> c[p]; c[1] -> c[q]', "missing-move"],
  ["no block for a call", { m: call("z", "plain") }, "", "missing-move"],
  ["no block inside a renamed call", { m: call("z", "unmoved") }, "m.a -> m.z", "missing-move"],
  ["a renamed call loses an implied move", { m: call("z", "counted") }, "m.a -> m.z", "missing-move"],
  ["a whole move to other keys", { c: keyed("z", { p: "first", q: "second" }) }, "c -> z", "missing-move"],
  ["a swap with no blocks", { a: one("a", "beta"), b: one("b", "alpha") }, "", "missing-move"],

  ["a source that is still declared", { y: one("y", "new") }, "a -> y", "refused-block"],
  ["a source that is declared again", { y: one("old", "new") }, "old -> a", "refused-block"],
  ["a swap", { a: one("a", "beta"), b: one("b", "alpha") }, "a -> b; b -> a", "missing-move refused-block"],
  ["a shift", { c: counted("c", "new", "first", "second") }, "c[0] -> c[1]; c[1] -> c[2]", "missing-move refused-block"],
  ["a block left after count was dropped", {}, "a -> a[0]", "refused-block"],
  ["wrapping a call", { m: call("a", "nesting") }, "m.a -> m.a.m.i", "missing-move refused-block"],
  ["one source, two destinations", { a: z }, "a -> z; a -> y", "refused-block"],
  ["two sources, one destination", { a: z }, "a -> z; old -> z", "refused-block"],
  ["a destination shared with a module's block", { m: call("a", "renamed") }, "old -> m.a.s", "missing-move refused-block"],
  ["from equals to", {}, "old -> old", "refused-block"],
  ["a loop", {}, "p -> q; q -> p", "refused-block"],
  ["old name to new name in a renamed call", { m: call("z", "unmoved") }, "m.a -> m.z; m.a.r -> m.z.s", "missing-move refused-block"],
  ["a module to a resource", {}, "m.old -> a", "refused-block"],

  ["a mistyped name", { a: z }, "a -> zz", "destructive-block"],
  ["a mistyped key", { c: byName }, "c[0] -> c[pp]; c[1] -> c[q]", "destructive-block"],
  ["a key of the wrong kind", { a: counted("z", "alpha") }, 'a -> z["0"]', "destructive-block"],
  ["an index past the end", { a: counted("z", "alpha") }, "a -> z[1]", "destructive-block"],
  ["a mistyped call", { m: call("z", "plain") }, "m.a -> m.zz", "destructive-block"],
  ["a module's own block is mistyped", { m: call("a", "mistyped") }, "", "destructive-block"],
  ["a mistyped name inside a call that is renamed later", { m: call("z", "unmoved") }, "m.a.r -> m.a.ss; m.a -> m.z", "destructive-block"],
  ["a destination that nothing resembles", { a: "" }, "a -> z", "destructive-block"],
  ["an occupied destination", { a: "" }, "a -> b", "destructive-block"],
  ["an occupied instance", { a: "" }, "a -> c[1]", "destructive-block"],
  ["an old block suppresses an implied move", { a: counted("a", "alpha") }, "old -> a", "destructive-block"],
  ["a whole move to a new count", { a: counted("z", "alpha") }, "a -> z", "destructive-block"],

  ["crossed keys", { c: byName }, "c[0] -> c[q]; c[1] -> c[p]", "contradicted-block"],
  ["crossed names", { a: z, b: one("y", "beta") }, "a -> y; b -> z", "contradicted-block"],
  ["a whole move of a list in another order", { c: counted("z", "second", "first") }, "c -> z", "contradicted-block"],
  ["a block to the wrong one of two new resources", { a: z, y: one("y", "new") }, "a -> y", "contradicted-block"],
].map(([name, changes, moves, rules]) => ({ name, changes, moves, rules }));

const folderOf = (changes, moves = "") =>
  folderWith({ ...MODULES, "main.tf": Object.values({ ...BEFORE, ...changes }).join(""), "moved.tf": blocks(moves) });
const rulesOf = ({ rules }) => [...new Set(rules)].sort().join(" ");

describe("against a base", () => {
  test.each(ROWS)("$name", async ({ changes, moves, rules }) => {
    expect(rulesOf(await checked(folderOf(changes, moves), { base: folderOf({}) }))).toBe(rules);
  });
});

describeWith("terraform", "the verdict of a real plan", () => {
  let applied: Buffer | undefined;
  const state = () => {
    if (applied) return applied;
    const dir = folderOf({});
    run("terraform", dir, "get");
    run("terraform", dir, "apply", "-auto-approve");
    applied = readFileSync(join(dir, "terraform.tfstate"));
    return applied;
  };

  test.each(ROWS)("$name", async ({ changes, moves, rules }) => {
    const cwd = folderOf(changes, moves);
    writeFiles(cwd, { "terraform.tfstate": state() });
    const report = await checked(cwd);
    const terraform = (...args) =>
      spawnSync("terraform", args, { cwd, encoding: "utf8", env: { ...process.env, CHECKPOINT_DISABLE: "1" } });
    terraform("get");
    const { status, stdout } = terraform("plan", "-json", "-refresh=false", "-lock=false");
    const planned = status !== 0 ? "refused" : /"remove":0\b/.test(stdout) ? "safe" : "destroys";

    expect(report.passed ? "safe" : report.rules.includes("refused-block") ? "refused" : "destroys").toBe(planned);
    expect(rulesOf(report)).toBe(rules);
  });
});
