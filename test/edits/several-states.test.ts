import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/binaries.ts";
import { block, outcome, plannedChanges, project, run, stateOf, tfmoved } from "../support/project.ts";
import { describeWithS3, s3Root } from "../support/s3.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const pending = (binary, dir, ...flags) =>
  plannedChanges(binary, dir, ...flags).flatMap(({ address, change }) =>
    change.actions.join() === "no-op" ? [] : `${change.actions} ${address}`,
  );
const sh = (cwd, script) =>
  execFileSync("sh", [script], { cwd, stdio: "pipe", env: { ...process.env, CHECKPOINT_DISABLE: "1" } });
const write = (cwd, ...args) => {
  const { status, stdout, stderr } = tfmoved(cwd, ["suggest", "--write", ...args], { env: process.env });
  expect(status, stderr).toBe(0);
  return stdout;
};

describe("several environments", () => {
  const users = (...names) =>
    stateOf(Object.fromEntries(names.map((name, index) => [`x_user.this[${index}]`, { name }])));
  const main = `variable "users" {}\n${block("x_user.this", "for_each = toset(var.users)", "name = each.key")}`;
  const listed = (staging, prod) =>
    folderWith({
      "main.tf": main,
      "staging.tfstate": users(...staging),
      "staging.tfvars": `users = ${JSON.stringify(staging)}`,
      "terraform.tfstate.d/prod/terraform.tfstate": users(...prod),
      "prod.tfvars": `users = ${JSON.stringify(prod)}`,
      ".tfmoved.json": JSON.stringify({
        version: 1,
        environments: {
          staging: { state: "staging.tfstate", varFiles: ["staging.tfvars"] },
          prod: { workspace: "prod", varFiles: ["prod.tfvars"] },
        },
      }),
    });

  test("get one set of blocks, each block once", async () => {
    const { blocks, commands, report } = await outcome(listed(["ana"], ["ana", "bo"]));
    expect([blocks, commands]).toEqual([
      ['x_user.this[0] -> x_user.this["ana"]', 'x_user.this[1] -> x_user.this["bo"]'],
      [],
    ]);
    expect(report.moves.map(({ environment }) => environment)).toEqual(["staging", "prod", "prod"]);
  });

  test("that disagree get a script each, and blocks for the rest", () => {
    const dir = listed(["ana", "cy"], ["bo", "cy"]);
    expect(write(dir)).toMatch(
      /since the environments disagree \(2\)\n {2}staging: x_user\.this\[0\] → x_user\.this\["ana"\]/,
    );
    expect(readFileSync(join(dir, "moved.tf"), "utf8")).toBe(
      'moved {\n  from = x_user.this[1]\n  to   = x_user.this["cy"]\n}\n',
    );
    expect(readdirSync(dir).filter((name) => name.endsWith(".sh"))).toEqual([
      "tfmoved-move-prod.sh",
      "tfmoved-move-staging.sh",
      "tfmoved-undo-prod.sh",
      "tfmoved-undo-staging.sh",
    ]);
  });

  test("get no block that would take another's unpaired object to a wrong address", async () => {
    const dir = folderWith({
      "main.tf": block("x_bucket.new", 'name = "logs"'),
      "a.json": stateOf({ "x_bucket.old": { id: "logs", name: "logs" } }),
      "b.json": stateOf({ "x_bucket.old": { id: "audit", name: "audit" } }),
    });
    const { report } = await outcome(dir, { state: [join(dir, "a.json"), join(dir, "b.json")] });
    expect(report).toMatchObject({
      blocks: [],
      moves: [{ environment: "a", via: "script", conflicting: true }],
      destroyed: [{ environment: "b" }],
    });
  });

  test("are all heard for blocks when --workspace picks one, but not for its script", async () => {
    const dir = listed(["ana"], ["bo"]);
    expect((await outcome(dir, { workspace: "prod" })).blocks).toEqual([]);
    const { moves, scripts } = await outcome(dir, { workspace: "prod", scriptOnly: true });
    expect([moves, scripts.length]).toEqual([{ "x_user.this[0]": 'x_user.this["bo"]' }, 1]);
  });
});

describeWith("terraform", "all workspaces", () => {
  test("have nothing left to plan after their scripts and the shared blocks", () => {
    const names = 'locals { names = terraform.workspace == "prod" ? ["bo", "ana"] : ["ana", "bo"] }\n';
    const dir = folderWith({
      "main.tf":
        names +
        block("terraform_data.user", "count = 2", "input = local.names[count.index]") +
        block("terraform_data.old", 'input = "shared"'),
    });
    for (const workspace of ["staging", "prod"]) {
      run("terraform", dir, "workspace", "new", workspace);
      run("terraform", dir, "apply", "-auto-approve");
    }
    writeFiles(dir, {
      "main.tf":
        names +
        block("terraform_data.user", "for_each = toset(local.names)", "input = each.key") +
        block("terraform_data.new", 'input = "shared"'),
    });
    write(dir, "--all-workspaces", "--binary", "terraform");

    expect(readFileSync(join(dir, "moved.tf"), "utf8")).toContain("terraform_data.old");
    for (const workspace of ["staging", "prod"]) sh(dir, `tfmoved-move-${workspace}.sh`);
    for (const workspace of ["staging", "prod"]) {
      run("terraform", dir, "workspace", "select", workspace);
      expect(pending("terraform", dir)).toEqual([]);
    }
  });
});

describe("several roots", () => {
  const queue = { id: "q-1", name: "jobs" };
  const roots = (stored, files) => {
    const dir = folderWith({ "a/terraform.tfstate": stateOf(stored), "a/main.tf": "", ...files });
    const dirs = readdirSync(dir).map((name) => join(dir, name));
    return { dir, suggest: (options = {}) => outcome(dirs, options) };
  };

  test("an object that left one for another is neither destroyed nor created", async () => {
    const { dir, suggest } = roots({ "x_queue.this": queue }, { "b/main.tf": block("x_queue.this", 'name = "jobs"') });
    const { report } = await suggest();
    expect(report).toMatchObject({
      destroyed: [],
      created: [],
      blocks: [],
      moves: [{ from: "x_queue.this", root: join(dir, "a"), toRoot: join(dir, "b"), via: "script" }],
    });
  });

  test("an object is found though its address is taken by a neighbour or a newcomer", async () => {
    const queues = (...names) =>
      block("x_queue.this", `count = ${names.length}`, `name = ${JSON.stringify(names)}[count.index]`);
    for (const staying of [["mail"], ["fresh", "mail"]]) {
      const { suggest } = roots(
        { "x_queue.this[0]": queue, "x_queue.this[1]": { name: "mail" } },
        { "a/main.tf": queues(...staying), "b/main.tf": block("x_queue.jobs", 'name = "jobs"') },
      );
      const found = await suggest({ acrossStates: "import" });
      expect([found.moves["x_queue.this[0]"], found.destroyed, found.imports]).toEqual(["x_queue.jobs", [], []]);
    }
  });

  test.each([
    ["tls_private_key", { algorithm: "RSA" }, 'algorithm = "RSA"'],
    [
      "random_id",
      { byte_length: 4, keepers: { image: "shop-v1" } },
      'byte_length = 4\nkeepers = { image = "shop-v1" }',
    ],
  ])("a %s, which an import would lose, goes by script", async (type, stored, body) => {
    const [from, to] = [`${type}.this`, `b:${type}.this`];
    const { dir } = roots({ [from]: { id: "a1b2c3", ...stored } }, { "b/main.tf": block(from, body) });
    write(dir, "a", "b", "--across-states", "import", "--move", `a:${from}=${to}`);
    expect(["a/moved.tf", "b/moved.tf", "tfmoved-move.sh"].map((file) => existsSync(join(dir, file)))).toEqual([
      false,
      false,
      true,
    ]);
  });

  test("an ID that the state marks as sensitive is never written into a block", () => {
    const { dir } = roots(
      { "x_queue.this": { id: "hunter2", name: "hunter2", $sensitive: ["name"] } },
      { "b/main.tf": block("x_queue.this", 'name = "hunter2"') },
    );
    write(dir, "a", "b", "--across-states", "import");
    expect(existsSync(join(dir, "b/moved.tf"))).toBe(false);
    expect(readFileSync(join(dir, "tfmoved-move.sh"), "utf8")).not.toContain("hunter2");
  });

  test("an ID is imported only in the workspace that it is from", async () => {
    const { suggest } = roots(
      { "x_queue.this": queue },
      {
        "b/main.tf": block("x_queue.this", 'name = "jobs"'),
        "b/terraform.tfstate.d/prod/terraform.tfstate": stateOf({}),
        "b/.tfmoved.json": JSON.stringify({
          version: 1,
          environments: { dev: { workspace: "default" }, prod: { workspace: "prod" } },
        }),
      },
    );
    const { importBlocks } = await suggest({ acrossStates: "import" });
    expect(importBlocks.map(({ text }) => text).join()).toContain(
      'lookup({\n    "default" = ["q-1"]\n  }, terraform.workspace, [])',
    );
  });

  test("an object that two would take is asked", async () => {
    const taker = block("x_queue.this", 'name = "jobs"');
    const { dir, suggest } = roots({ "x_queue.this": queue }, { "b/main.tf": taker, "c/main.tf": taker });
    const { report } = await suggest();
    expect(report).toMatchObject({
      moves: [],
      commands: [],
      destroyed: [],
      questions: [{ candidates: [{ toRoot: join(dir, "b") }, { toRoot: join(dir, "c") }] }],
    });
  });

  test("are imported by identity, else by a guessed ID, and JSON shows neither", () => {
    const { dir } = roots(
      {
        "x_queue.this": queue,
        "x_topic.this": { name: "news", $identity: { name: "news", region: "r1", zone: null } },
      },
      { "b/main.tf": block("x_queue.jobs", 'name = "jobs"') + block("x_topic.news", 'name = "news"') },
    );
    expect(write(dir, "a", "b", "--across-states", "import", "--format", "json")).not.toMatch(/q-1|r1/);
    expect(readFileSync(join(dir, "b/moved.tf"), "utf8")).toBe(`import {
  # The ID is a guess. Prove it with \`tfmoved verify\`.
  to = x_queue.jobs
  id = "q-1"
}

import {
  to       = x_topic.news
  identity = { name = "news", region = "r1" }
}
`);
    expect([existsSync(join(dir, "tfmoved-move.sh")), write(dir, "a", "b", "--across-states", "import")]).toEqual([
      false,
      expect.stringContaining("No moves are needed"),
    ]);
  });
});

describeWith(
  "terraform",
  "removed and import blocks",
  () => {
    test("hand over a whole resource and one instance of another, destroying nothing", () => {
      const ids = (...names) => block("random_uuid.id", `for_each = toset(${JSON.stringify(names)})`);
      const holders = (...names) =>
        names
          .map((name) =>
            block(`terraform_data.${name}`, `input = { name = "${name}", id = random_uuid.id["${name}"].result }`),
          )
          .join("");
      const dir = folderWith({
        "a/main.tf": ids("ana", "bo") + holders("ana", "bo"),
        "b/main.tf": ids("bo") + holders("bo"),
      });
      const [a, b] = [join(dir, "a"), join(dir, "b")];
      run("terraform", a, "init");
      run("terraform", a, "apply", "-auto-approve");
      writeFiles(dir, { "a/main.tf": ids("ana") + holders("ana") });
      write(dir, "a", "b", "--across-states", "import");

      for (const root of [a, b]) run("terraform", root, "fmt", "-check", "moved.tf");
      expect(pending("terraform", a).sort()).toEqual([
        "forget random_uuid.id_handed_over_1",
        "forget terraform_data.bo",
      ]);
      expect(
        plannedChanges("terraform", b).map(({ change }) => [
          Boolean(change.importing),
          change.actions.includes("create"),
        ]),
      ).toEqual([
        [true, false],
        [true, false],
      ]);
    });
  },
  { providers: true },
);

describeWithS3("terraform", "a root split in two", () => {
  test("ends with two empty plans, and its undo with the state it began with", async () => {
    const network =
      block("terraform_data.net", 'input = { name = "shop" }') +
      block("terraform_data.subnet", "count = 2", 'input = { net = terraform_data.net.id, zone = "z-${count.index}" }');
    const app = (name) => block(`terraform_data.${name}`, 'input = { name = "web" }');
    const a = await s3Root("terraform", { "main.tf": network + app("old") });
    run("terraform", a, "apply", "-auto-approve");
    const before = run("terraform", a, "state", "list");
    const b = await s3Root("terraform", { "main.tf": network });
    writeFiles(a, { "main.tf": app("new") });
    const cwd = folderWith();
    write(cwd, a, b, "--binary", "terraform");

    sh(cwd, "tfmoved-move.sh");
    expect([pending("terraform", a), pending("terraform", b)]).toEqual([[], []]);
    sh(cwd, "tfmoved-undo.sh");
    expect([run("terraform", a, "state", "list"), run("terraform", b, "state", "list")]).toEqual([before, ""]);
  });
});

describe("a declared equivalence", () => {
  test.each([
    ["everything:x_thing:rule.0.text", '"other"', "stored"],
    ["whitespace:x_thing:rule.text", '"<a> <b/> </a>"', "<a><b/></a>"],
    ["prefix:x_thing:rule.text:b/", '"logs"', "b/logs"],
  ])("%s settles what would be a question, by flag or by file", async (rule, configured, text) => {
    const dir = project(
      { "x_thing.a": { name: "one", rule: [{ text }] } },
      block("x_thing.b", 'name = "one"', `rule { text = ${configured} }`),
    );
    const moves = { "x_thing.a": "x_thing.b" };

    writeFiles(dir, { ".tfmoved.json": JSON.stringify({ version: 1, ignore: [rule.replace("x_thing", "x_other")] }) });
    expect((await outcome(dir)).moves).toEqual({});
    expect(JSON.parse(tfmoved(dir, ["--ignore", rule, "--format", "json"]).stdout).moves).toHaveLength(1);
    writeFiles(dir, { ".tfmoved.json": JSON.stringify({ version: 1, ignore: [rule] }) });
    expect((await outcome(dir)).moves).toEqual(moves);
  });
});
