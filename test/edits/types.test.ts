import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, prune, verify } from "../../src/index.ts";
import { describeWith } from "../support/binaries.ts";
import { repositoryWith } from "../support/git.ts";
import {
  block,
  outcome,
  plannedChanges,
  project,
  run,
  stateOf,
  tfmoved,
  write as writeAll,
} from "../support/project.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const pending = (binary, dir, ...flags) =>
  plannedChanges(binary, dir, ...flags).flatMap(({ address, change }) =>
    change.actions.join() === "no-op" ? [] : `${change.actions} ${address}`,
  );
const write = (cwd, ...args) => {
  const { status, stdout, stderr } = tfmoved(cwd, ["suggest", "--write", ...args], { env: process.env });
  expect(status, stderr).toBe(0);
  return stdout;
};
/** Says yes to what is exact, writes, and gives the report with the file. */
async function migrate(dir, options = {}) {
  const found = await outcome(dir, { acceptExact: true, ...options });
  writeAll(found.report, dir);
  const file = join(dir, "moved.tf");
  return { ...found, text: existsSync(file) ? readFileSync(file, "utf8") : "" };
}
const rules = async (dir, options = {}) =>
  (await check({ dir, environment: {}, ...options })).findings.map(({ rule }) => rule);
const removed = (from) => `removed {\n  from = ${from}\n\n  lifecycle {\n    destroy = false\n  }\n}\n`;
const SITE = "/subscriptions/s/resourceGroups/rg/providers/Microsoft.Web/sites/shop";

describe("an object whose type is gone", () => {
  test.each([
    ["x_space", "x_space_v1", { id: "shop", metadata: [{ name: "shop" }] }, 'metadata { name = "shop" }', "shop"],
    [
      "azurerm_virtual_network",
      "azapi_resource",
      { id: "/s/virtualNetworks/hub", name: "hub" },
      'name = "hub"\ntype = "a/b@1"',
      "/s/virtualNetworks/hub",
    ],
    [
      "cloudflare_record",
      "cloudflare_dns_record",
      { id: "r1", zone_id: "z1", name: "www", value: "origin.example" },
      'zone_id = "z1"\nname = "www"\ncontent = "origin.example"',
      "z1/r1",
    ],
    [
      "azurerm_app_service",
      "azurerm_linux_web_app",
      { id: SITE, name: "shop", location: "eu", app_service_plan_id: "p/1" },
      'name = "shop"\nlocation = "eu"\nservice_plan_id = "p/1"\nsite_config {}',
      SITE,
    ],
    [
      "x_widget",
      "x_gadget",
      { id: "w-71", host: "a.example", owner: "team-pay" },
      'host = "a.example"\nowner = "team-pay"',
      "w-71",
    ],
  ])("%s to %s is asked, and a yes imports it", async (older, newer, stored, body, id) => {
    const dir = project({ [`${older}.this`]: stored }, block(`${newer}.this`, body));
    expect((await outcome(dir)).report).toMatchObject({
      moves: [],
      destroyed: [],
      created: [],
      questions: [{ reason: "type", lead: "exact" }],
    });
    expect(await rules(dir)).toEqual(["open-question"]);

    const { text, blocks } = await migrate(dir);
    expect(text).toContain(removed(`${older}.this`));
    expect(text).toContain(`  to = ${newer}.this\n  id = "${id}"\n`);
    expect([blocks, await rules(dir), (await migrate(dir)).text]).toEqual([[], [], text]);
  });

  test.each([
    ["of another provider", "x_queue", "y_queue", { id: "jobs", name: "jobs" }, 'name = "jobs"'],
    [
      "with another name",
      "x_record",
      "x_dns_record",
      { id: "a", name: "a.example", zone: "z1" },
      'name = "b.example"\nzone = "z1"',
    ],
    [
      "whose ARN names another kind",
      "aws_iam_user",
      "aws_iam_role",
      { id: "ci", arn: "arn:aws:iam::1:user/ci", name: "ci" },
      'name = "ci"',
    ],
    [
      "whose ID has a parent",
      "x_role_policy",
      "x_policy",
      { id: "app:read", role: "app", name: "read" },
      'name = "read"',
    ],
  ])("is not taken for a newcomer %s", async (_, older, newer, stored, body) => {
    const { questions, destroyed } = await outcome(
      project({ [`${older}.this`]: stored }, block(`${newer}.this`, body)),
    );
    expect([questions, destroyed]).toEqual([{}, [`${older}.this`]]);
  });

  test("is not accepted as exact on a name alone, where the types have nothing in common", async () => {
    const dir = project({ "x_queue.a": { id: "jobs", name: "jobs" } }, block("x_topic.a", 'name = "jobs"'));
    expect(await migrate(dir)).toMatchObject({ text: "", questions: { "x_queue.a": ["x_topic.a"] } });
  });

  test("is settled with its whole type by one answer, and what refers to it follows", async () => {
    const dir = project(
      {
        "x_zone.a": { id: "z-1", name: "a.example" },
        "x_zone.b": { id: "z-2", name: "b.example" },
        "x_lock.one": { zone_id: "z-1" },
        "x_lock.two": { zone_id: "z-2" },
      },
      ["a", "b"]
        .map(
          (name) =>
            block(`x_dns_zone.${name}`, `name = "${name}.example"`) +
            block(`x_lock.${name}`, `zone_id = x_dns_zone.${name}.id`),
        )
        .join(""),
    );
    const open = await outcome(dir);
    expect([open.moves, open.report.questions[0]]).toMatchObject([{}, { from: "x_lock.one", follows: "x_zone.a" }]);
    expect(open.blocks).toEqual([]);

    const done = await migrate(dir, {
      acceptExact: false,
      answers: [{ kind: "move", from: "x_zone.a", to: "x_dns_zone.a" }],
    });
    expect([done.blocks, done.imports.length, done.questions]).toEqual([
      ["x_lock.one -> x_lock.a", "x_lock.two -> x_lock.b"],
      2,
      {},
    ]);
    expect([await rules(dir), (await outcome(dir)).forecast?.withMoves]).toMatchObject([[], { add: 0, destroy: 0 }]);
  });

  test("stays out of the move of its module, which would take it past its removed block", async () => {
    const dir = project(
      { "module.old.x_map.a": { id: "m-1", name: "settings" }, "module.old.x_user.u": { id: "ana", name: "ana" } },
      {
        "main.tf": 'module "new" { source = "./m" }',
        "m/main.tf": block("x_map_v1.a", 'name = "settings"') + block("x_user.u", 'name = "ana"'),
      },
    );
    const { blocks, text } = await migrate(dir);
    expect(blocks).toEqual(["module.old.x_user.u -> module.new.x_user.u"]);
    expect(text).toContain(removed("module.old.x_map.a"));
    expect(text).toContain("to = module.new.x_map_v1.a");
  });
});

describe("the blocks for a change of type", () => {
  const map = (files = "") =>
    project({ "x_map.a": { id: "m-1", name: "settings" } }, block("x_map_v1.a", 'name = "settings"') + files);

  test("are a moved block when asked for, or for a provider that is known to take one", async () => {
    expect(await migrate(map(), { acrossTypes: "moved" })).toMatchObject({
      blocks: ["x_map.a -> x_map_v1.a"],
      imports: [],
    });
    const locked = (version) =>
      project(
        { "cloudflare_record.a": { id: "r1", zone_id: "z1", name: "www" } },
        {
          "main.tf": block("cloudflare_dns_record.a", 'zone_id = "z1"', 'name = "www"'),
          ".terraform.lock.hcl": `provider "registry.terraform.io/cloudflare/cloudflare" {\nversion = "${version}"\n}\n`,
        },
      );
    const via = async (version, options = {}) => (await migrate(locked(version), options)).report.moves[0].via;
    expect([await via("5.19.1"), await via("5.4.0"), await via("5.19.1", { acrossTypes: "import" })]).toEqual([
      "block",
      "import",
      "import",
    ]);
  });

  test("are completed where only one of the two is written, and check fails until then", async () => {
    const importing = map('import {\nto = x_map_v1.a\nid = "m-1"\n}\n');
    expect([await rules(importing), (await migrate(importing)).text]).toEqual([["missing-move"], removed("x_map.a")]);
    const removing = map(removed("x_map.a"));
    expect(await rules(removing)).toEqual(["open-question"]);
    expect(await migrate(removing)).toMatchObject({ removals: [], imports: [{ to: "x_map_v1.a" }] });
  });

  test("are known again by an identity that holds the ARN", async () => {
    const arn = "arn:x:group/web/18f4";
    const dir = project(
      { "x_alb_group.a": { id: arn, arn, name: "web" } },
      `${block("x_lb_group.a", 'name = "web"')}import {\nto = x_lb_group.a\nidentity = { arn = "${arn}" }\n}\n`,
    );
    expect((await migrate(dir)).text).toBe(removed("x_alb_group.a"));
  });

  test("forget no instance that is meant to be destroyed", async () => {
    const dir = project(
      { 'x_map.a["keep"]': { id: "keep", name: "keep" }, 'x_map.a["drop"]': { id: "drop", name: "drop" } },
      block("x_map_v1.a", 'for_each = toset(["keep"])', "name = each.key"),
    );
    expect((await migrate(dir)).blocks).toEqual(['x_map.a["keep"] -> x_map.a_handed_over_1']);
    expect(await outcome(dir)).toMatchObject({ destroyed: ['x_map.a["drop"]'], imports: [], removals: [], blocks: [] });
  });

  test.each([
    ["secret", { id: "hunter22", name: "settings", token: "hunter22" }, ""],
    ["no-id", { id: "-", name: "settings" }, ""],
    ["version", { id: "m-1", name: "settings" }, 'terraform { required_version = "~> 1.5.0" }'],
  ])("are not written, and check fails, for the reason %s", async (manual, stored, more) => {
    const dir = project({ "x_map.a": stored }, block("x_map_v1.a", 'name = "settings"') + more);
    expect(await migrate(dir)).toMatchObject({ text: "", report: { moves: [{ via: "manual", manual }] } });
    expect(await rules(dir, { answers: [{ kind: "move", from: "x_map.a", to: "x_map_v1.a" }] })).toEqual([
      "missing-move",
    ]);
  });

  test("are neither for a random string, whose provider takes no moved block and whose ID is its value", async () => {
    const dir = project(
      { "random_string.a": { id: "zq8x7wvu", result: "zq8x7wvu", length: 8 } },
      block("random_password.a", "length = 8"),
    );
    const answers = [{ kind: "move", from: "random_string.a", to: "random_password.a" }];
    expect(await migrate(dir, { answers })).toMatchObject({ text: "", report: { moves: [{ manual: "secret" }] } });
  });

  test("hold a name that a secret only repeats", async () => {
    const dir = project(
      { "x_secret.a": { id: "relay", name: "relay", data: { user: "relay" }, $sensitive: ["data"] } },
      block("x_secret_v1.a", 'name = "relay"', 'data = { user = "relay" }'),
    );
    expect((await migrate(dir)).text).toContain('id = "relay"');
  });

  test("are written from the old code alone where that gives the ID, and settle check", async () => {
    const code = (suffix) =>
      `variable "team" {}\n${block(`kubernetes_secret${suffix}.a`, "metadata {", 'name = "smtp"', "namespace = var.team", "}")}`;
    const dir = repositoryWith({ "main.tf": code("") });
    writeFiles(dir, { "main.tf": code("_v1") });
    expect(await rules(dir, { base: "HEAD" })).toEqual(["open-question"]);
    expect((await migrate(dir, { base: "HEAD" })).text).toContain('id = "${var.team}/smtp"');
    expect(await rules(dir, { base: "HEAD" })).toEqual([]);
  });

  test("are no moved block for a resource that has no instances here", async () => {
    const code = (type) =>
      `variable "on" { default = false }\n${block(`${type}.a`, "count = var.on ? 1 : 0", 'name = "settings"')}`;
    const dir = repositoryWith({ "main.tf": code("x_map") });
    writeFiles(dir, {
      "main.tf": code("x_map_v1"),
      ".tfmoved.json": JSON.stringify({ version: 1, moves: [{ from: "x_map.a", to: "x_map_v1.a" }] }),
    });
    const blocks = async (options = {}) => (await outcome(dir, { base: "HEAD", ...options })).blocks;
    expect([await blocks(), await blocks({ acrossTypes: "moved" })]).toEqual([[], ["x_map.a -> x_map_v1.a"]]);
  });

  test("wait for the state where only that has the ID", async () => {
    const code = (type) => block(`${type}.a`, 'name = "www.example"', 'zone = "z1"');
    const dir = repositoryWith({ "main.tf": code("x_record") });
    writeFiles(dir, { "main.tf": code("x_dns_record") });
    expect(await migrate(dir, { base: "HEAD" })).toMatchObject({
      text: "",
      report: { moves: [{ manual: "no-state" }] },
    });
    writeFiles(dir, { "terraform.tfstate": stateOf({ "x_record.a": { id: "r-1", name: "www.example", zone: "z1" } }) });
    await migrate(dir);
    expect(await rules(dir, { base: "HEAD" })).toEqual([]);
  });
});

test.each([
  ["its name and its arguments", 'subnets = ["a", "b"]', ["open-question"]],
  ["only its name and tags", 'tags = { team = "shop" }', []],
  ["its name, but takes another argument", 'routes = ["a"]', []],
])("with no state, a block of an unlike type that keeps %s", async (_, line, found) => {
  const old = block("x_alb.a", 'name = "acme-web"', 'subnets = ["a", "b"]', 'tags = { team = "shop" }');
  const dir = repositoryWith({ "main.tf": old });
  writeFiles(dir, { "main.tf": block("x_lb.a", 'name = "acme-web"', line) });
  expect(await rules(dir, { base: "HEAD" })).toEqual(found);
});

describe("imports for several deployments", () => {
  const main = `variable "env" {}\n${block("x_map_v1.a", 'name = "${var.env}-settings"')}`;
  const deployed = (ids, more = {}) =>
    folderWith({
      "main.tf": main,
      ...Object.fromEntries(
        Object.entries(ids).flatMap(([env, id]) => [
          [`${env}.tfvars`, `env = "${env}"`],
          [`${env}.tfstate`, stateOf(id ? { "x_map.a": { id, name: `${env}-settings` } } : {})],
        ]),
      ),
      ".tfmoved.json": JSON.stringify({
        version: 1,
        environments: Object.fromEntries(
          Object.keys(ids).map((env) => [env, { state: `${env}.tfstate`, varFiles: [`${env}.tfvars`] }]),
        ),
      }),
      ...more,
    });

  test("spell the ID from an input that gives each", async () => {
    const dir = deployed({ dev: "maps/dev-settings", prod: "maps/prod-settings" });
    expect((await migrate(dir)).text).toContain('id = "maps/${var.env}-settings"');
    expect(await rules(dir)).toEqual([]);
  });

  test("key other IDs by what tells the deployments apart, and leave out one that has no object", async () => {
    const dir = deployed({ dev: "m-1", prod: "m-2", test: undefined });
    expect((await migrate(dir)).text).toContain(
      'lookup({\n    "dev"  = ["m-1"]\n    "prod" = ["m-2"]\n  }, var.env, [])',
    );
    expect([await rules(dir), (await outcome(dir)).created]).toEqual([[], ["x_map_v1.a"]]);
  });

  test("are joined by one that an earlier run left out", async () => {
    const dir = deployed({ dev: "m-1", prod: "m-2" });
    const prod = readFileSync(join(dir, "prod.tfstate"), "utf8");
    writeFiles(dir, { "prod.tfstate": stateOf({}) });
    expect((await migrate(dir)).text).toContain('lookup({\n    "dev" = ["m-1"]\n  }, var.env, [])');
    writeFiles(dir, { "prod.tfstate": prod });
    expect(await rules(dir)).toEqual(["missing-move"]);
    const { text } = await migrate(dir);
    expect([text, await rules(dir)]).toEqual([(await migrate(deployed({ dev: "m-1", prod: "m-2" }))).text, []]);
  });

  test("come together from one saved state after the other, where the backends are not at hand", async () => {
    const code = (type) =>
      `terraform {\nbackend "s3" {}\n}\nvariable "env" {}\n${block(`${type}.a`, 'name = "${var.env}-settings"')}`;
    const files = (env) => ({ [`env/${env}.tfvars`]: `env = "${env}"`, [`env/${env}.tfbackend`]: `key = "${env}"` });
    const dir = repositoryWith({ "main.tf": code("x_map"), ...files("dev"), ...files("prod") });
    writeFiles(dir, { "main.tf": code("x_map_v1") });
    const migrated = (env, id) =>
      migrate(dir, {
        state: Buffer.from(stateOf({ "x_map.a": { id, name: `${env}-settings` } })),
        variables: [{ file: join(dir, `env/${env}.tfvars`) }],
      });
    const first = await migrated("dev", "m-1");
    expect([first.elsewhere.map(({ name }) => name), await rules(dir, { base: "HEAD" })]).toEqual([
      ["prod"],
      ["open-question"],
    ]);
    expect((await migrated("prod", "m-2")).text).toContain(
      'lookup({\n    "dev"  = ["m-1"]\n    "prod" = ["m-2"]\n  }, var.env, [])',
    );
    expect(await rules(dir, { base: "HEAD" })).toEqual([]);
  });

  test("are not written where nothing tells them apart", async () => {
    const state = (id) => stateOf({ "x_map.a": { id, name: "settings" } });
    const dir = folderWith({
      "main.tf": block("x_map_v1.a", 'name = "settings"'),
      "a.json": state("m-1"),
      "b.json": state("m-2"),
    });
    const { text, report } = await migrate(dir, { state: [join(dir, "a.json"), join(dir, "b.json")] });
    expect([text, ...report.moves.map(({ manual }) => manual)]).toEqual(["", "deployments", "deployments"]);
  });

  test("are pruned once the last of them has applied them", async () => {
    const dir = deployed({ dev: "m-1", prod: "m-2" });
    await migrate(dir);
    const apply = (env, id) => writeFiles(dir, { [`${env}.tfstate`]: stateOf({ "x_map_v1.a": { id } }) });
    const pruned = () => prune({ dir, workspaces: false, environment: {} });
    apply("dev", "m-1");
    expect(await pruned()).toMatchObject({
      applied: [],
      kept: [
        { kind: "removed", states: ["prod"] },
        { kind: "import", states: ["prod"] },
      ],
    });
    apply("prod", "m-2");
    expect(await pruned()).toMatchObject({ kept: [], rewrites: [{ text: "" }] });
  });
});

describe("an argument that becomes a resource", () => {
  const split = (versioning, ...lines) =>
    project(
      { "x_bucket.a": { id: "logs", bucket: "logs", versioning } },
      block("x_bucket.a", 'bucket = "logs"') + block("x_bucket_versioning.a", "bucket = x_bucket.a.id", ...lines),
    );

  test("is imported by its object's ID, which stays", async () => {
    const dir = split([{ enabled: true }]);
    expect(await migrate(dir)).toMatchObject({
      created: [],
      removals: [],
      imports: [{ to: "x_bucket_versioning.a", partOf: { address: "x_bucket.a", attribute: "versioning" } }],
      text: expect.stringContaining('id = "logs"'),
    });
    expect((await outcome(dir)).imports).toEqual([]);
  });

  test("is created where the object had none, or where it has a name of its own", async () => {
    for (const dir of [split([{ enabled: false }]), split([{ enabled: true }], 'name = "daily"')])
      expect(await outcome(dir)).toMatchObject({ imports: [], created: ["x_bucket_versioning.a"] });
  });
});

const binary = "terraform";
describeWith(
  binary,
  "removed and import blocks across types",
  () => {
    const ids = (type) =>
      `module "m" {\nsource = "./m"\ncount = 2\n}\n${block(`${type}.keyed`, 'for_each = toset(["a", "b"])')}${block(`${type}.one`)}`;
    const answers = [
      "--move",
      "random_uuid.one=random_uuid4.one",
      "--move",
      "random_uuid.keyed[*]=random_uuid4.keyed[*]",
      "--move",
      "module.m[*].random_uuid.in[*]=module.m[*].random_uuid4.in[*]",
    ];
    const files = (type) => ({ "main.tf": ids(type), "m/main.tf": block(`${type}.in`, "count = 2") });

    test("keep every workspace's own objects, and are then pruned", async () => {
      const dir = folderWith(files("random_uuid"));
      const inEach = () =>
        ["dev", "prod"].map((workspace) => {
          run(binary, dir, "workspace", "select", "-or-create", workspace);
          run(binary, dir, "apply", "-auto-approve");
          return JSON.parse(run(binary, dir, "state", "pull")).resources.flatMap(({ instances }) =>
            instances.map(({ attributes }) => attributes.id),
          );
        });
      run(binary, dir, "init");
      const before = inEach();
      writeFiles(dir, files("random_uuid4"));
      write(dir, "--binary", binary, ...answers);
      run(binary, dir, "fmt", "-check", "moved.tf");
      expect(await verify({ dir, binary })).toMatchObject({ passed: true, verified: { length: 2 } });
      expect(inEach()).toEqual(before);
      expect(await prune({ dir, binary })).toMatchObject({ kept: [], rewrites: [{ text: "" }] });
    }, 120_000);

    test("verify says what to run when the provider refuses a block or an ID, or an import is missing", async () => {
      const dir = folderWith({ "main.tf": block("random_uuid.a", 'keepers = { name = "shop", host = "a.example" }') });
      run(binary, dir, "init");
      run(binary, dir, "apply", "-auto-approve");
      const verified = (blocks) => {
        writeFiles(dir, {
          "main.tf": block("random_uuid4.a", 'keepers = { name = "shop", host = "a.example" }'),
          "moved.tf": blocks,
        });
        return verify({ dir, binary }).catch((error) => error.diagnostic.remedy);
      };
      expect(await verified("moved {\nfrom = random_uuid.a\nto = random_uuid4.a\n}\n")).toContain(
        "--across-types import",
      );
      expect(await verified(`${removed("random_uuid.a")}import {\nto = random_uuid4.a\nid = "x"\n}\n`)).toContain(
        "rejects the ID",
      );
      expect(await verified('import {\nto = random_uuid4.a\nidentity = { id = "x" }\n}\n')).toContain(
        "put an `id` in its place",
      );
      expect(await verified(removed("random_uuid.a"))).toMatchObject({
        passed: false,
        moves: [{ kind: "unanswered" }],
      });
    }, 120_000);
  },
  { providers: true },
);

describe("a null_resource", () => {
  const step = {
    "null_resource.step": { id: "4211", triggers: { script: "seed.sql" } },
    "x_job.this": { name: "job", after: "4211" },
  };
  const after =
    block("terraform_data.step", 'triggers_replace = { script = "seed.sql" }') +
    block("x_job.this", 'name = "job"', "after = terraform_data.step.id");

  test("null_resource to terraform_data is a block, if required_version allows", async () => {
    expect((await outcome(project(step, after))).blocks).toEqual(["null_resource.step -> terraform_data.step"]);
    const { report } = await outcome(project(step, `terraform { required_version = "~> 1.5.0" }\n${after}`));
    expect(report).toMatchObject({ blocks: [], questions: [{ reason: "type" }] });
  });

  test("several instances of one null_resource cannot part ways, so they are asked", async () => {
    const stored = Object.fromEntries(
      ["a", "b"].map((name, index) => [`null_resource.step[${index}]`, { triggers: { name } }]),
    );
    const { report } = await outcome(
      project(
        stored,
        ["a", "b"].map((name) => block(`terraform_data.${name}`, `triggers_replace = { name = "${name}" }`)).join(""),
      ),
    );
    expect(report).toMatchObject({ blocks: [], questions: [{ reason: "type" }, { reason: "type" }] });
  });
});

describeWith(
  "terraform",
  "null_resource to terraform_data",
  () => {
    test.each([
      ["count = 2", "count.index"],
      ['for_each = toset(["0", "1"])', "each.key"],
    ])("leaves nothing to plan with %s", (repetition, key) => {
      const dir = folderWith({
        "main.tf": block("null_resource.step", "count = 2", 'triggers = { part = "p-${count.index}" }'),
      });
      run("terraform", dir, "init");
      run("terraform", dir, "apply", "-auto-approve");
      writeFiles(dir, {
        "main.tf": block("terraform_data.step", repetition, `triggers_replace = { part = "p-\${${key}}" }`),
      });
      write(dir);
      expect(pending("terraform", dir)).toEqual([]);
      expect(write(dir)).toBe("No moves are needed.\n");
    });

    test.each([
      ["80", ["delete,create terraform_data.step"], ["destroy"]],
      ["tostring(80)", [], []],
    ])("is replaced by the trigger %s if Terraform replaces it", async (port, planned, findings) => {
      const dir = folderWith({
        "main.tf": block("null_resource.step", 'triggers = { part = "seed-data", port = 80 }'),
      });
      run("terraform", dir, "init");
      run("terraform", dir, "apply", "-auto-approve");
      writeFiles(dir, {
        "main.tf": block("terraform_data.step", `triggers_replace = { part = "seed-data", port = ${port} }`),
      });
      write(dir, "--move", "null_resource.step=terraform_data.step");
      expect([pending("terraform", dir), await rules(dir, { failOn: "destroy" })]).toEqual([planned, findings]);
    });
  },
  { providers: true },
);
