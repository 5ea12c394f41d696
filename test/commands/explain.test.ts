import { join } from "node:path";
import { expect, test } from "vitest";
import { explain } from "../../src/index.ts";
import { block, FIXTURES, outcome, project, stateOf, tfmoved } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

const ESTATE = [
  {
    "x_net.a": { id: "net-1a", name: "alpha" },
    "x_net.b": { id: "net-2b", name: "beta" },
    "x_subnet.a": { id: "sub-1a", net_id: "net-1a", size: 24 },
    "x_subnet.b": { id: "sub-2b", net_id: "net-2b", size: 24 },
    "x_bucket.logs": { id: "logs", name: "logs" },
    "x_key.one": { length: 8 },
    "x_key.two": { length: 8 },
    "x_queue.same": { name: "jobs" },
  },
  block("x_net.n", 'for_each = toset(["alpha", "beta"])', "name = each.key") +
    block("x_subnet.s", "for_each = x_net.n", "net_id = each.value.id", "size = 24") +
    block("x_bucket.audit", 'name = "audit"') +
    block("x_key.left", "length = 8") +
    block("x_key.right", "length = 8") +
    block("x_queue.same", 'name = "jobs"'),
];

async function accountsOf(dir, address, other = undefined, options = {}) {
  return (await explain({ dir, environment: {}, address, other, ...options })).accounts;
}

test("wide letters keep the table's columns", () => {
  const dir = project(
    { "x_a.old": { name: "東京🏯", 説明: "ab" } },
    block("x_a.new", 'name = "東京🏯"', '説明 = "ab"'),
  );
  expect(tfmoved(dir, ["explain", "x_a.old"]).stdout).toContain(
    '  = name  "東京🏯"  "東京🏯"\n  = 説明  "ab"      "ab"\n',
  );
});

test("a move shows its evidence, the reference that carried it, and the runner-up", () => {
  expect(tfmoved(project(...ESTATE), ["explain", "x_subnet.a"]).stdout).toBe(`x_subnet.a moves to x_subnet.s["alpha"]
  same net_id

x_subnet.a → x_subnet.s["alpha"]
  net_id agrees through x_net.n["alpha"], which was x_net.a
            old       new
  = net_id  "net-1a"  "net-1a"
  = size    24        24
    id      "sub-1a"

Runner-up: x_subnet.a → x_subnet.s["beta"]
  not matched: they differ in net_id
  not matched: x_subnet.a is matched with x_subnet.s["alpha"]
  not matched: x_subnet.s["beta"] is matched with x_subnet.b
            old       new
  ≠ net_id  "net-1a"  "net-2b"
  = size    24        24
    id      "sub-1a"
`);
});

test("the new address gives the same pair, and JSON has no values", () => {
  const { stdout } = tfmoved(project(...ESTATE), ["explain", 'x_subnet.s["alpha"]', "--format", "json"]);

  expect(JSON.parse(stdout).accounts).toMatchObject([
    {
      verdicts: [{ outcome: "moved", from: "x_subnet.a", to: 'x_subnet.s["alpha"]' }],
      pair: { references: [{ attribute: "net_id", from: "x_net.a", to: 'x_net.n["alpha"]' }], obstacles: [] },
      runnerUp: { from: "x_subnet.b", to: 'x_subnet.s["alpha"]' },
    },
  ]);
  expect(stdout).not.toMatch(/net-1a|sub-1a|24/);
});

test("what is asked, kept, destroyed and created", async () => {
  const dir = project(...ESTATE);
  const [asked] = await accountsOf(dir, "x_key.one");

  expect(asked.verdicts).toMatchObject([{ outcome: "asked", reason: "tie", candidateCount: 2 }]);
  expect([asked.pair.to, asked.runnerUp.to]).toEqual(asked.verdicts[0].candidates.map(({ to }) => to));
  expect(await accountsOf(dir, "x_queue.same")).toMatchObject([{ verdicts: [{ outcome: "kept" }] }]);
  for (const [address, fate] of [
    ["x_bucket.logs", "destroyed"],
    ["x_bucket.audit", "created"],
  ]) {
    expect(await accountsOf(dir, address)).toMatchObject([
      { verdicts: [{ outcome: fate }], runnerUp: { obstacles: [{ kind: "identity" }] } },
    ]);
  }
});

test("two addresses, in either order, get what stands between them", async () => {
  const dir = project(...ESTATE);
  const obstacles = async (...given) => (await accountsOf(dir, ...given))[0].pair.obstacles.map(({ kind }) => kind);

  expect(await obstacles('x_net.n["beta"]', "x_net.a")).toEqual(["attributes", "object-taken", "instance-taken"]);
  expect(await obstacles("x_net.a", 'x_net.n["alpha"]')).toEqual([]);
  expect(await obstacles("x_key.one", "x_key.left")).toEqual(["evidence"]);
  expect(await obstacles("x_key.one", "x_bucket.audit")).toEqual(["type"]);
});

test("it takes the decisions that suggest takes", () => {
  const dir = project(...ESTATE);
  const explained = (...args) => tfmoved(FIXTURES, ["explain", "--dir", dir, ...args]).stdout;

  expect(explained("x_key.one", "--move", "x_key.one=x_key.right")).toContain("moves to x_key.right\n  you said so");
  expect(explained("x_key.one", "x_key.left", "--not-move", "x_key.one=x_key.left")).toContain(
    "your answer rules it out",
  );
});

test.each([
  [["x_net.n[alpha]"], 'Did you mean x_net.n["alpha"]?'],
  [["x_bukcet.logs"], "Did you mean x_bucket.logs?"],
  [["x_net.n"], 'Name one, such as x_net.n["alpha"].'],
  [["x_net.a", "x_net.b"], "are both old addresses or both new ones"],
])("%s is refused", (addresses, message) => {
  const { status, stdout, stderr } = tfmoved(project(...ESTATE), ["explain", ...addresses]);

  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
});

test("an address in a swap has two accounts: who leaves it, and who comes", async () => {
  const dir = project(
    { "x_host.a": { name: "one" }, "x_host.b": { name: "two" } },
    block("x_host.a", 'name = "two"') + block("x_host.b", 'name = "one"'),
  );

  expect((await accountsOf(dir, "x_host.a")).map(({ pair }) => [pair.from, pair.to])).toEqual([
    ["x_host.a", "x_host.b"],
    ["x_host.b", "x_host.a"],
  ]);
});

test("an object is followed to another root, and compared with a base", async () => {
  const source = project({ "x_db.a": { id: "orders", name: "orders" } }, "locals {}");
  const target = folderWith({ "main.tf": block("x_db.b", 'name = "orders"'), "terraform.tfstate": stateOf({}) });
  const base = folderWith({ "main.tf": block("x_db.a", 'name = "orders"') });
  const moved = { verdicts: [{ outcome: "moved", from: "x_db.a" }], pair: { to: "x_db.b", obstacles: [] } };

  expect(await accountsOf([source, target], "x_db.a")).toMatchObject([{ ...moved, pair: { toRoot: target } }]);
  expect(await accountsOf([source, target], "x_db.b")).toMatchObject([moved]);
  expect(await accountsOf(target, "x_db.a", undefined, { base })).toMatchObject([moved]);
});

test("the explanation of each move is the evidence that the report gives", async () => {
  const folder = join(FIXTURES, "refactorings/twins-told-by-consumers");
  const [dir, options] = [join(folder, "after"), { state: join(folder, "terraform.tfstate") }];
  const { moves } = (await outcome(dir, options)).report;

  expect(moves.flatMap(({ evidence }) => evidence.map(({ kind }) => kind))).toContain("consumer");
  for (const move of moves) {
    const [{ verdicts, pair }] = await accountsOf(dir, move.to, undefined, options);
    expect(verdicts).toEqual([{ outcome: "moved", ...move }]);
    expect(pair.attributes.filter(({ verdict }) => verdict === "differs")).toEqual([]);
  }
});
