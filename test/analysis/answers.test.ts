import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAnswerFlag } from "../../src/config/answers.ts";
import { block, FIXTURES, outcome, project, stateOf, tfmoved } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

/** From `move a=b`, as the flag would give it. */
const answersOf = (said, cwd = "/") => said.map((text) => parseAnswerFlag(...text.split(/ (.*)/s, 2), cwd));
const answering = (dir, ...said) => outcome(dir, { answers: answersOf(said) });
const complaint = (dir, ...said) =>
  Promise.resolve()
    .then(() => answering(dir, ...said))
    .then(
      () => "",
      ({ diagnostic }) => `${diagnostic.summary} ${diagnostic.remedy}`,
    );

const twins = (olds, news, extra = "") =>
  project(
    Object.fromEntries(olds.map((name) => [`x_key.${name}`, { label: "shared-label", size: 4 }])),
    news.map((name) => block(`x_key.${name}`, 'label = "shared-label"', "size = 4")).join("") + extra,
  );

describe("what follows from an answer", () => {
  const fixture = join(FIXTURES, "refactorings/undecidable-twins");
  const settled = {
    "random_uuid.left": 'random_uuid.node["oak"]',
    "random_uuid.right": 'random_uuid.node["elm"]',
    "terraform_data.enrol_left": 'terraform_data.enrolment["oak"]',
    "terraform_data.enrol_right": 'terraform_data.enrolment["elm"]',
  };

  test.each(Object.entries(settled))("%s settles both nodes and both enrolments", async (from, to) => {
    const answers = answersOf([`move ${from}=${to}`]);
    const found = await outcome(join(fixture, "after"), { state: join(fixture, "terraform.tfstate"), answers });
    expect(found.moves).toEqual(settled);
    expect(found.report.moves.find((move) => move.from === from).evidence).toEqual([{ kind: "answer" }]);
  });

  test("of three twins, only the second answer settles the last", async () => {
    const dir = twins(["a", "b", "c"], ["x", "y", "z"]);
    expect((await answering(dir)).moves).toEqual({});
    expect((await answering(dir, "move x_key.a=x_key.y")).moves).toEqual({ "x_key.a": "x_key.y" });
    const { moves } = await answering(dir, "move x_key.a=x_key.y", "move x_key.b=x_key.z");
    expect(moves["x_key.c"]).toBe("x_key.x");
  });

  test.each([
    [
      ["a", "b", "c"],
      ["x", "y"],
      ["move x_key.a=x_key.x", "destroy x_key.b"],
    ],
    [
      ["a", "b"],
      ["x", "y", "z"],
      ["move x_key.a=x_key.x", "not-move x_key.b=x_key.y"],
    ],
    [
      ["a", "b", "c"],
      ["x", "y"],
      ["move x_key.a=x_key.x", "move x_key.b=x_key.other"],
    ],
    [["a", "b"], ["x"], ["destroy x_key.a"]],
    [["a", "b"], ["x"], ["not-move x_key.a=x_key.x"]],
  ])("the last of %j against %j is still asked after %j", async (olds, news, said) => {
    const found = await answering(twins(olds, news, block("x_key.other", 'label = "other"')), ...said);
    const last = `x_key.${olds.at(-1)}`;
    expect(found.moves[last]).toBeUndefined();
    expect(found.questions[last]).toHaveLength(1);
  });

  test("a rejected move is neither made nor offered, and nothing rests on it", async () => {
    const dir = project(
      { "x_net.a": { id: "net-1", label: "core-net" }, "x_sub.a": { net_id: "net-1", cidr: "10.0.1.0/24" } },
      block("x_net.b", 'label = "core-net"') + block("x_sub.b", "net_id = x_net.b.id", 'cidr = "10.0.1.0/24"'),
    );
    expect(Object.keys((await answering(dir)).moves)).toHaveLength(2);
    const found = await answering(dir, "not-move x_net.a=x_net.b");
    expect(found.moves).toEqual({});
    expect(found.report.destroyed).toContainEqual(expect.objectContaining({ address: "x_net.a" }));
    expect(found.report.destroyed.some(({ confirmed }) => confirmed)).toBe(false);
    expect(found.created).toContain("x_net.b");
  });

  test("a destruction is listed as confirmed, whatever the evidence", async () => {
    const found = await answering(twins(["a"], ["x"]), "destroy x_key.a");
    expect(found).toMatchObject({ moves: {}, questions: {}, created: ["x_key.x"] });
    expect(found.report.destroyed).toMatchObject([{ address: "x_key.a", confirmed: true }]);
  });

  test.each(['not-move x_a.old["q"]=x_a.new["q"]', 'destroy x_a.old["q"]'])(
    "no block carries along after %s",
    async (said) => {
      const dir = project(
        { 'x_a.old["p"]': { name: "queue-p" }, 'x_a.old["q"]': { name: "queue-q" } },
        block("x_a.new", 'for_each = toset(["p", "q"])', `name = "queue-\${each.key}"`),
      );
      expect((await answering(dir, said)).blocks).toEqual(['x_a.old["p"] -> x_a.new["p"]']);
    },
  );

  test("an answer overrides an assumption", async () => {
    const dir = project(
      { "x_a.old": { label: "billing-api" } },
      `variable "env" { default = "dev" }\n${block("x_a.new", "for_each = toset([var.env])", 'label = "billing-api"')}`,
    );
    expect((await answering(dir)).report.questions).toMatchObject([{ reason: "assumed" }]);
    expect((await answering(dir, 'move x_a.old=x_a.new["dev"]')).moves).toEqual({ "x_a.old": 'x_a.new["dev"]' });
  });

  test("an answer settles a change of type", async () => {
    const dir = project({ "x_map.a": { label: "billing-api" } }, block("x_map_v1.a", 'label = "billing-api"'));
    expect((await answering(dir)).report.questions).toMatchObject([{ reason: "type" }]);
    expect((await answering(dir, "move x_map.a=x_map_v1.a")).imports).toMatchObject([{ to: "x_map_v1.a" }]);
  });

  test("an answer leads to another root", async () => {
    const top = folderWith({
      "app/main.tf": block("x_other.k"),
      "app/terraform.tfstate": stateOf({ "x_key.a": {}, "x_key.b": {} }),
      "net/main.tf": block("x_key.x") + block("x_key.y"),
    });
    const answers = answersOf(["move x_key.a=net:x_key.y"], top);
    const { moves } = await outcome([join(top, "app"), join(top, "net")], { answers });
    expect(moves).toEqual({ "x_key.a": "x_key.y", "x_key.b": "x_key.x" });
  });
});

describe("--move", () => {
  const keyed = (keys) => block("x_a.new", `for_each = toset(${JSON.stringify(keys)})`);
  const bare = (addresses) => Object.fromEntries(addresses.map((address) => [address, {}]));
  const called = {
    "main.tf": 'module "new" {\n  source = "./m"\n  for_each = toset(["p", "q"])\n}\n',
    "m/main.tf": block("x_a.r"),
  };

  test.each([
    ["x_a.old=x_a.new", ['x_a.old["p"]', 'x_a.old["q"]'], keyed(["p", "q"])],
    ["x_a.old[*]=x_a.new[*]", ['x_a.old["p"]', 'x_a.old["q"]'], keyed(["p", "q"])],
    ["x_a.web_*=x_a.new[*]", ["x_a.web_p", "x_a.web_q"], keyed(["p", "q"])],
    ["module.old=module.new", ['module.old["p"].x_a.r', 'module.old["q"].x_a.r'], called],
    ["module.*=module.new[*]", ["module.p.x_a.r", "module.q.x_a.r"], called],
    ["x_a.*=module.new[*].x_a.r", ["x_a.p", "x_a.q"], called],
  ])("%s", async (move, stored, files) => {
    const { report } = await answering(project(bare(stored), files), `move ${move}`);
    expect(report.moves.map(({ from, to, evidence }) => [from, /"(\w)"/.exec(to)[1], evidence[0].kind])).toEqual([
      [stored[0], "p", "answer"],
      [stored[1], "q", "answer"],
    ]);
  });

  test("digits in a name become an index", async () => {
    const dir = project(bare(["x_a.n0", "x_a.n1"]), block("x_a.new", "count = 2"));
    expect((await answering(dir, "move x_a.n*=x_a.new[*]")).moves).toEqual({
      "x_a.n0": "x_a.new[0]",
      "x_a.n1": "x_a.new[1]",
    });
  });

  test("a key may hold =, : and *", async () => {
    const dir = project(bare(['x_a.old["*:a=b"]', 'x_a.old["c:a=b"]']), keyed(["k=v", "w", "z"]));
    expect((await answering(dir, 'move x_a.old["*:a=b"]=x_a.new["k=v"]')).moves).toEqual({
      'x_a.old["*:a=b"]': 'x_a.new["k=v"]',
    });
  });

  test("an address goes before a pattern", async () => {
    const dir = project(bare(['x_a.old["p"]', 'x_a.old["q"]']), keyed(["p", "q", "r"]));
    expect((await answering(dir, "move x_a.old=x_a.new", 'move x_a.old["q"]=x_a.new["r"]')).moves).toEqual({
      'x_a.old["p"]': 'x_a.new["p"]',
      'x_a.old["q"]': 'x_a.new["r"]',
    });
  });

  test.each([
    [["move x_key.aa=x_key.x"], /no object at x_key.aa\. Did you mean x_key.a\?/],
    [["destroy x_key.aa"], /^--destroy: The state has no object/],
    [["move x_key.a=x_key.yy"], /does not declare x_key.yy\. Did you mean x_key.y\?/],
    [["move x_key.a=x_other.k"], /different types/],
    [["move x_key.a=x_key.x", "move x_key.b=x_key.x"], /x_key.a=x_key.x contradicts --move x_key.b=x_key.x/],
    [["move x_key.a=x_key.x", "move x_key.a=x_key.y"], /contradicts/],
    [["move x_key.a=x_key.x", "destroy x_key.a"], /contradicts --destroy x_key.a/],
    [["move x_key.a=x_key.x", "not-move x_key.a=x_key.x"], /contradicts/],
    [["move x_key.*=x_key.x"], /contradicts/],
    [["move x_key.c=x_key.x"], /A moved block already takes x_key.c to x_key.z/],
    [["move x_key.a=x_key.z"], /x_key.z is taken by x_key.c/],
    [["destroy x_key.c"], /x_key.c is still declared/],
    [["move x_key.a"], /takes FROM=TO/],
    [["move x_key.a=x_key.x[web]"], /double quotes/],
    [["move x_key.a=module.m"], /different kinds of address/],
    [["move x_key.a=x_key.*"], /more \*/],
    [["move x_key.a=other:x_key.x"], /not one of the root modules/],
  ])("%j is refused", async (said, expected) => {
    const extra = `${block("x_other.k")}moved {\n  from = x_key.c\n  to = x_key.z\n}\n`;
    expect(await complaint(twins(["a", "b", "c"], ["x", "y", "z"], extra), ...said)).toMatch(expected);
  });
});

describe("saved answers", () => {
  const settingsOf = (dir) => readFileSync(join(dir, ".tfmoved.json"), "utf8");
  const save = (dir, answers) => writeFileSync(join(dir, ".tfmoved.json"), JSON.stringify({ version: 1, ...answers }));
  const restate = (dir, objects) => writeFileSync(join(dir, "terraform.tfstate"), stateOf(objects));

  test("--write adds them to the user's settings, and the next run asks nothing", async () => {
    const dir = twins(["a", "b", "c"], ["x"]);
    const own = '{\r\n\t"version": 1,\r\n\t"ignore": ["everything:x_key:note"]';
    writeFileSync(join(dir, ".tfmoved.json"), `${own}\r\n}\r\n`);
    const args = ["suggest", "--destroy", "x_key.a", "--not-move", "x_key.b=x_key.x", "--move", "x_key.c=x_key.x"];
    expect(tfmoved(dir, args).status).toBe(0);
    expect(settingsOf(dir)).not.toContain("destroy");

    expect(tfmoved(dir, [...args, "--write"]).status).toBe(0);
    const saved = settingsOf(dir);
    expect(saved).toContain('{\r\n\t"version": 1,');
    expect(saved).not.toMatch(/[^\r]\n|opaque/);
    expect(JSON.parse(saved)).toMatchObject({
      ignore: ["everything:x_key:note"],
      notMoves: [{ from: "x_key.b", to: "x_key.x" }],
      destroy: [{ address: "x_key.a", object: expect.stringMatching(/^[\da-f]{6}$/) }],
    });
    const { report } = await outcome(dir);
    expect(report).toMatchObject({
      moves: [],
      questions: [],
      destroyed: [{ confirmed: true }, { address: "x_key.b" }],
    });
    expect(tfmoved(dir, [...args, "--write"]).status).toBe(0);
    expect(settingsOf(dir)).toBe(saved);
  });

  test("a destruction does not cover a later object at the address", async () => {
    const dir = project({ "x_db.a": { id: "db-1" } }, block("x_other.k"));
    tfmoved(dir, ["suggest", "--destroy", "x_db.a", "--write"]);
    expect((await outcome(dir)).report.destroyed[0].confirmed).toBe(true);
    restate(dir, { "x_db.a": { id: "db-2" } });
    expect((await outcome(dir)).report.destroyed[0].confirmed).toBeUndefined();
  });

  test("a rejection that alone leaves an object to be destroyed says so, until that is confirmed", async () => {
    const dir = twins(["a"], ["x"]);
    save(dir, { notMoves: [{ from: "x_key.a", to: "x_key.x" }] });
    expect(tfmoved(dir, ["suggest"]).stderr).toContain("x_key.a is not x_key.x, which leaves it to be destroyed");
    expect(tfmoved(dir, ["suggest", "--destroy", "x_key.a"]).stderr).toBe("");
  });

  test("with no state, a block whose instances were unknown can be destroyed whole", () => {
    const before = folderWith({ "main.tf": `variable "n" {}\n${block("x_db.a", "count = var.n")}` });
    const dir = folderWith({ "main.tf": 'variable "n" {}' });
    expect(tfmoved(dir, ["suggest", "--base", before, "--destroy", "x_db.a", "--write"]).status).toBe(0);
    expect(JSON.parse(settingsOf(dir)).destroy).toEqual([{ address: "x_db.a" }]);
  });

  test("a destruction holds between a state and a base, either way", async () => {
    const before = folderWith({ "main.tf": block("x_db.a", 'id = "configured"') + block("x_db.b") });
    const dir = project({ "x_db.a": { id: "db-1" }, "x_db.b": { id: "db-2" } }, block("x_other.k"));
    tfmoved(dir, ["suggest", "--destroy", "x_db.a", "--write"]);
    tfmoved(dir, ["suggest", "--base", before, "--destroy", "x_db.b", "--write"]);
    for (const options of [{}, { base: before }])
      expect((await outcome(dir, options)).report.destroyed).toMatchObject([{ confirmed: true }, { confirmed: true }]);
  });

  test("under a base, the listed states are not read, nor a file outside the code", async () => {
    const [before, outside] = [folderWith({ "main.tf": block("x_db.a") }), folderWith({ "a.tfvars": "" })];
    const dir = folderWith({ "main.tf": block("x_other.k") });
    save(dir, { environments: { prod: { state: "missing.tfstate" } } });
    expect((await outcome(dir, { base: before })).destroyed).toEqual(["x_db.a"]);
    save(dir, { environments: { prod: { workspace: "prod", varFiles: [join(outside, "a.tfvars")] } } });
    await expect(outcome(dir, { base: before })).rejects.toThrow("is outside the code");
  });

  test("a destruction that is tied to no object gives way to proof", async () => {
    const dir = twins(["a"], ["x"]);
    save(dir, { destroy: [{ address: "x_key.a" }] });
    const found = await outcome(dir);
    expect(found.moves).toEqual({ "x_key.a": "x_key.x" });
    expect(found.warnings).toMatchObject([{ summary: expect.stringContaining("says to destroy x_key.a") }]);
  });

  test("a swap is not made again after its script has run", async () => {
    const dir = project({ "x_a.p": { id: "one" }, "x_a.q": { id: "two" } }, block("x_a.p") + block("x_a.q"));
    tfmoved(dir, ["suggest", "--move", "x_a.p=x_a.q", "--move", "x_a.q=x_a.p", "--write"]);
    expect((await outcome(dir)).moves).toEqual({ "x_a.p": "x_a.q", "x_a.q": "x_a.p" });
    restate(dir, { "x_a.p": { id: "two" }, "x_a.q": { id: "one" } });
    expect(await outcome(dir)).toMatchObject({ report: { moves: [] }, warnings: [] });

    save(dir, {
      moves: [
        { from: "x_a.p", to: "x_a.q" },
        { from: "x_a.q", to: "x_a.p" },
      ],
    });
    expect((await outcome(dir)).moves).toEqual({});
  });

  test("a swap of objects with no ID stays in its script until that has run", async () => {
    const objects = {
      "x_a.p": { id: "-", size: 1 },
      "x_a.q": { id: "-", size: 1 },
      "x_b.old": { name: "orders-queue" },
    };
    const dir = project(objects, block("x_a.p") + block("x_a.q") + block("x_b.new", 'name = "orders-queue"'));
    const write = (...flags) => {
      const { stderr } = tfmoved(dir, ["suggest", "--format", "script", "--write", ...flags]);
      return { stderr, script: readFileSync(join(dir, "tfmoved-move.sh"), "utf8") };
    };
    const { script } = write("--move", "x_a.p=x_a.q", "--move", "x_a.q=x_a.p");
    expect(script).toContain("'x_a.q'");
    expect(write()).toEqual({ script, stderr: expect.not.stringContaining("skipped") });

    const { "x_b.old": queue, ...swapped } = objects;
    const state = JSON.parse(stateOf({ ...swapped, "x_b.new": queue }));
    writeFileSync(join(dir, "terraform.tfstate"), JSON.stringify({ ...state, serial: state.serial + 1 }));
    expect((await outcome(dir)).moves).toEqual({});
  });

  test("those written by hand act, and those about nothing are harmless", async () => {
    const dir = twins(["a", "b"], ["x", "y"]);
    save(dir, {
      moves: [
        { from: "x_key.a", to: "x_key.y" },
        { from: "x_key.gone", to: "x_key.x" },
        { from: "x_key.b", to: "x_key.gone" },
      ],
      destroy: [{ address: "module.gone" }],
    });
    expect(await outcome(dir)).toMatchObject({ moves: { "x_key.a": "x_key.y", "x_key.b": "x_key.x" }, warnings: [] });
    expect((await answering(dir, "move x_key.a=x_key.x")).moves).toEqual({
      "x_key.a": "x_key.x",
      "x_key.b": "x_key.y",
    });
  });

  test("a sensitive ID leaves no trace", () => {
    const dir = project(
      { "x_pin.a": { id: "4711-secret", result: "4711-secret", $sensitive: ["result"] } },
      block("x_other.k"),
    );
    tfmoved(dir, ["suggest", "--destroy", "x_pin.a", "--write"]);
    expect(JSON.parse(settingsOf(dir))).toEqual({ version: 1, destroy: [{ address: "x_pin.a" }] });
  });
});
