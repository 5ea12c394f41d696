import { describe, expect, test } from "vitest";
import { release } from "../../src/index.ts";
import { block, tfmoved } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

const asFiles = (files) => (typeof files === "string" ? { "main.tf": files } : files);

async function changes(before, after, options = {}) {
  const report = await release({
    dir: folderWith(asFiles(after)),
    base: folderWith(asFiles(before)),
    environment: {},
    ...options,
  });
  return {
    blocks: report.blocks.map(({ from, to }) => `${from} -> ${to}`),
    questions: report.questions.map(({ from, candidates }) => `${from} ? ${candidates[0].to}`),
    destroyed: report.destroyed.map(({ address }) => address),
    narrowed: report.narrowed.map(({ address, variables }) => `${address}: ${variables}`),
    rekeyed: report.rekeyed.map(({ from, before, after }) => `${from}: ${before} to ${after}`),
  };
}

const only = (expected) => ({ blocks: [], questions: [], destroyed: [], rekeyed: [], narrowed: [], ...expected });
const inputs = (...names) => names.map((name) => `variable "${name}" {}\n`).join("");
const optional = (name, value) => `variable "${name}" {\ndefault = ${value}\n}\n`;

describe("ships", () => {
  test("a rename that comes with renamed variables and rewritten references", async () => {
    const before =
      inputs("create", "name", "size") +
      block("aws_db.this", "count = var.create ? 1 : 0", "name = var.name") +
      block(
        "aws_replica.scale",
        "count = var.create ? 1 : 0",
        "max = var.size",
        'target = "db:${element(concat(aws_db.this.*.id, [""]), 0)}"',
      );
    const after =
      inputs("create", "name", "max_size") +
      block("aws_db.this", "count = var.create ? 1 : 0", "name = var.name") +
      block(
        "aws_replica.this",
        "count = var.create ? 1 : 0",
        "max = var.max_size",
        'target = "db:${try(aws_db.this[0].id, "")}"',
      );
    expect(await changes(before, after)).toEqual(only({ blocks: ["aws_replica.scale -> aws_replica.this"] }));
  });

  test("a toggle that goes from for_each to count", async () => {
    const toggle = (repetition) => inputs("on") + block("aws_backup.b", repetition, 'name = "nightly"');
    expect(
      await changes(toggle('for_each = toset(var.on ? ["enabled"] : [])'), toggle("count = var.on ? 1 : 0")),
    ).toEqual(only({ blocks: ['aws_backup.b["enabled"] -> aws_backup.b[0]'] }));
  });

  test("a whole call whose toggle changes along with the value that sets it, though it has a twin", async () => {
    const files = (toggle, kinds) => ({
      "main.tf":
        inputs("os") +
        kinds
          .map((kind, at) => `module "app${at}" {\nsource = "./app"\nos = "os-${at}"\n${toggle(kind)}\n}\n`)
          .join(""),
      "app/main.tf":
        inputs("os") +
        block("acme_monitor.main", 'kind = "web"') +
        block("acme_app.main", "name = var.os", "key = acme_monitor.main.id"),
    });
    const { blocks, rekeyed } = await changes(
      files((kind) => `for_each = toset(var.os == "${kind}" ? ["on"] : [])`, ["linux", "container"]),
      files((kind) => `count = var.os == "${kind}" ? 1 : 0`, ["linux", "linux-container"]),
    );
    expect({ blocks, rekeyed }).toEqual({
      blocks: [0, 1].map((at) => `module.app${at}["on"] -> module.app${at}[0]`),
      rekeyed: [],
    });
  });

  test("calls that gain a count and are edited, though each reads the other", async () => {
    const code = (count, key, size) =>
      inputs("on") +
      [
        ["a", "b"],
        ["b", "a"],
      ]
        .map(
          ([name, other]) =>
            `module "${name}" {\nsource = "acme/${name}/acme"\n${count}\nsize = "${size}"\npeer = module.${other}${key}.id\n}\n`,
        )
        .join("");
    const { blocks } = await changes(code("", "", "small"), code("count = var.on ? 1 : 0", "[0]", "large"));
    expect(blocks).toEqual(["module.a -> module.a[0]", "module.b -> module.b[0]"]);
  });

  test("a call that gains a count", async () => {
    const call = (count) => `module "dns" {\n${count}\nsource = "acme/dns/aws"\n}\n`;
    expect(await changes(call(""), optional("on", true) + call("count = var.on ? 1 : 0"))).toEqual(
      only({ blocks: ["module.dns -> module.dns[0]"] }),
    );
  });

  test("a whole resource into a counted module, whatever its keys", async () => {
    const users = block("aws_iam_user.this", "for_each = var.users", "name = each.key");
    const after = {
      "main.tf": `${inputs("users") + optional("iam", true)}module "iam" {\ncount = var.iam ? 1 : 0\nsource = "./iam"\nusers = var.users\n}\n`,
      "iam/main.tf": inputs("users") + users,
    };
    expect(await changes(inputs("users") + users, after)).toEqual(
      only({ blocks: ["aws_iam_user.this -> module.iam[0].aws_iam_user.this"] }),
    );
  });

  test("the heir of a split, by the default of a new input", async () => {
    const subnet = (name, count) => block(`aws_subnet.${name}`, count, "cidr_block = var.cidr", "name = var.name");
    const after =
      inputs("cidr", "name") +
      optional("ipam", false) +
      subnet("pooled", "count = var.ipam ? 1 : 0") +
      subnet("static", "count = var.ipam ? 0 : 1");
    expect(await changes(inputs("cidr", "name") + subnet("this", ""), after)).toEqual(
      only({ blocks: ["aws_subnet.this -> aws_subnet.static[0]"] }),
    );
  });

  test("the heir of a split, by the default of a new optional attribute", async () => {
    const files = (attributes) => `variable "files" {\ntype = map(object({ content = string${attributes} }))\n}\n`;
    const file = (name, filter) =>
      block(
        `github_file.${name}`,
        `for_each = { for k, v in var.files : k => v${filter} }`,
        "file = each.key",
        "content = each.value.content",
      );
    const after =
      files(", managed = optional(bool, true)") + file("loose", " if !v.managed") + file("strict", " if v.managed");
    expect(await changes(files("") + file("default", ""), after)).toEqual(
      only({ blocks: ["github_file.default -> github_file.strict"] }),
    );
  });

  test("a literal key among those that the consumer chooses", async () => {
    const rules = (key) =>
      inputs("extra") +
      block(
        "aws_rule.this",
        `for_each = merge({ ${key} = "EC2 Spot Interruption" }, var.extra)`,
        "description = each.value",
      );
    const { blocks } = await changes(rules("interupt"), rules("interrupt"));
    expect(blocks).toEqual(['aws_rule.this["interupt"] -> aws_rule.this["interrupt"]']);
  });

  test("an answer that leaves a toggle to the call of a module that is not installed", async () => {
    const before = inputs("on") + block("acme_role.app", "count = var.on ? 1 : 0", 'name = "app"');
    const after = `${inputs("on")}module "role" {\nsource = "acme/role/acme"\ncount = var.on ? 1 : 0\n}\n`;
    const [from, to] = ["acme_role.app[0]", "module.role[0].acme_role.app"];
    expect((await changes(before, after)).questions).toEqual([`${from} ? ${to}`]);
    expect((await changes(before, after, { answers: [{ kind: "move", from, to }] })).blocks).toEqual([
      `${from} -> ${to}`,
    ]);
  });

  test("an answer that leads into a module that is not installed", async () => {
    const before = inputs("name") + block("aws_s3_bucket.default", "bucket = var.name");
    const after = `${inputs("name")}module "s3" {\nsource = "acme/s3/aws"\nname = var.name\n}\n`;
    const to = "module.s3.aws_s3_bucket.default";
    expect(await changes(before, after)).toEqual(only({ questions: [`aws_s3_bucket.default ? ${to}`] }));
    expect(await changes(before, after, { answers: [{ kind: "move", from: "aws_s3_bucket.default", to }] })).toEqual(
      only({ blocks: [`aws_s3_bucket.default -> ${to}`] }),
    );
  });
});

describe("twins merge", () => {
  test.each([
    ["2.4.0", { blocks: ["module.legacy -> module.network"] }],
    ["1.2.0", { questions: ["module.legacy[0] ? module.network[0]"] }],
  ])("as calls of a module that is not installed, only from the same version: %s", async (version, expected) => {
    const call = (name, release, count) =>
      `module "${name}" {\nsource = "acme/network/acme"\nversion = "${release}"\ncount = ${count}\nname = var.name\ncidr = var.cidr\n}\n`;
    const shared = inputs("legacy", "name", "cidr");
    const before =
      shared + call("legacy", version, "var.legacy ? 1 : 0") + call("network", "2.4.0", "var.legacy ? 0 : 1");
    expect(await changes(before, shared + call("network", "2.4.0", "1"))).toEqual(only(expected));
  });

  const bucket = (name, condition) =>
    block(`cos_bucket.${name}`, `count = ${condition} ? 1 : 0`, "name = var.name", "region = var.region");
  const variables = inputs("create", "kms", "mode", "name", "region");
  const merged = (first, second, name = "a") =>
    changes(variables + bucket("a", first) + bucket("b", second), variables + bucket(name, "var.create"));

  test.each([
    ["var.create && var.kms", "var.create && !var.kms"],
    ["var.kms", "false == var.kms"],
    ['var.mode == "x"', 'var.mode == "y"'],
    ["var.mode == null", "var.mode != null"],
    ["length(var.mode) > 0", "length(var.mode) == 0"],
  ])("where %s excludes %s", async (first, second) => {
    expect(await merged(first, second)).toEqual(only({ blocks: ["cos_bucket.b -> cos_bucket.a"] }));
  });

  test.each([
    ["var.kms", "var.create"],
    ['var.mode != "x"', 'var.mode != "y"'],
    ["var.kms || var.create", "!var.kms"],
  ])("not where %s allows %s", async (first, second) => {
    expect((await merged(first, second)).blocks).toEqual([]);
  });

  test("into a new address by a chain, as two blocks may not share one destination", async () => {
    expect((await merged("var.kms", "!var.kms", "this")).blocks.toSorted()).toEqual([
      "cos_bucket.a -> cos_bucket.this",
      "cos_bucket.b -> cos_bucket.a",
    ]);
  });
});

describe("ships nothing", () => {
  test("where the consumer's list becomes the keys", async () => {
    const users = (...lines) => optional("names", '["ana"]') + block("aws_iam_user.this", ...lines);
    expect(
      await changes(
        users("count = length(var.names)", "name = var.names[count.index]"),
        users("for_each = toset(var.names)", "name = each.key"),
      ),
    ).toEqual(only({ rekeyed: ["aws_iam_user.this: count to for_each"] }));
  });

  test("where the keys are worked out otherwise", async () => {
    const users = (key) =>
      inputs("users") +
      block("aws_iam_user.this", `for_each = { for u in var.users : u.${key} => u }`, "name = each.value.name");
    expect(await changes(users("name"), users("email"))).toEqual(
      only({ rekeyed: ["aws_iam_user.this: for_each to for_each"] }),
    );
  });

  test("where a function comes to change the keys", async () => {
    const zones = (key) =>
      inputs("zones") + block("dns_zone.this", `for_each = { for z in var.zones : ${key} => z }`, "name = each.value");
    expect((await changes(zones("z"), zones("lower(z)"))).rekeyed).toEqual(["dns_zone.this: for_each to for_each"]);
  });

  test("where a block's keys are shared out between two", async () => {
    const users = (label, keys) =>
      block(`acme_user.${label}`, `for_each = ${keys}`, "name = each.key", "team = var.team", 'path = "/people/"');
    const shared = inputs("staff", "guests", "team");
    const [before, kept] = [
      shared + users("all", "merge(var.staff, var.guests)"),
      shared + users("all_staff", "var.staff"),
    ];
    const split = await changes(
      before,
      kept + block("acme_user.visitors", "for_each = var.guests", "name = each.key", 'path = "/visitors/"'),
    );
    expect(split).toMatchObject({ blocks: [], questions: ["acme_user.all ? acme_user.all_staff"] });
    expect((await changes(before, kept)).blocks).toEqual(["acme_user.all -> acme_user.all_staff"]);
  });

  test("where no consumer has both ends", async () => {
    const zone = (name, count) =>
      inputs("public", "name") + block(`dns_zone.${name}`, `count = ${count}`, "name = var.name");
    expect(await changes(zone("public", "var.public ? 1 : 0"), zone("private", "var.public ? 0 : 1"))).toEqual(
      only({ destroyed: ["dns_zone.public[0]"] }),
    );
  });

  test("for another grant to the same member", async () => {
    const grant = (name) =>
      inputs("project", "member") +
      block(`iam_member.sa_${name}`, "project = var.project", "member = var.member", `role = "roles/${name}"`);
    expect((await changes(grant("viewer"), grant("writer"))).blocks).toEqual([]);
  });

  test("for one feature that goes while another comes, each with its own inputs", async () => {
    const feature = (name) =>
      inputs(`${name}_name`, `${name}_policy`) +
      block("aws_iam_role.this", 'name = "app"') +
      block(
        `aws_iam_role_policy.${name}`,
        `name = var.${name}_name`,
        `policy = var.${name}_policy`,
        "role = aws_iam_role.this.id",
      );
    expect((await changes(feature("logs"), feature("backup"))).blocks).toEqual([]);
  });
});

test.each([
  ["a new switch that is off", optional("extra", false), "", "count = var.extra ? 1 : 0", "extra"],
  ["an old input", "", "", "count = var.on ? 1 : 0", "on"],
  ["a list that becomes one", "", "count = length(var.list)", "", "list"],
  ["a filter", "", "for_each = var.list", "for_each = { for k, v in var.list : k => v if v.on }", "list"],
])("says who loses an object to %s", async (_, added, before, after, variable) => {
  const gateway = (repetition) => inputs("on", "list") + block("aws_nat.this", repetition, 'name = "nat"');
  expect((await changes(gateway(before), added + gateway(after))).narrowed).toEqual([`aws_nat.this: ${variable}`]);
});

test("what a file holds does not show as the path of an attribute", async () => {
  const version = (name) => ({
    "main.tf": block(`aws_sqs_queue.${name}`, 'name = "orders"', 'tags = jsondecode(file("key.json"))'),
    "key.json": '{ "hunter2secret": "some text" }',
  });
  const report = await release({ dir: folderWith(version("b")), base: folderWith(version("a")), environment: {} });
  expect(report.moves).toMatchObject([{ evidence: [{ attributes: ["name", "tags"] }] }]);
});

describe("takes for two things", () => {
  const variables = inputs("names", "primary", "replica", "blue");
  const queue = (label, name, ...more) => variables + block(`aws_sqs_queue.${label}`, ...more, `name = ${name}`);
  test.each([
    ["var.names[var.primary]", "var.names[var.replica]"],
    ["sort(var.names)[0]", "sort(var.names)[1]"],
    ['var.blue ? "jobs-blue" : "jobs-green"', 'var.blue ? "jobs-green" : "jobs-blue"'],
    ['"jobs${var.blue ? "-blue" : ""}"', '"jobs-blue"'],
    ['file("read/name.txt")', 'file("admin/name.txt")'],
  ])("%s and %s", async (before, after) => {
    expect((await changes(queue("orders", before), queue("audit", after))).blocks).toEqual([]);
  });

  test("a key's values that differ in one branch", async () => {
    const keyed = (label) =>
      queue(label, "each.value", `for_each = var.blue ? { q = "shared" } : { q = "${label}-dev" }`);
    expect((await changes(keyed("orders"), keyed("audit"))).blocks).toEqual([]);
  });

  test("a variable under two defaults", async () => {
    const named = (label) => optional("name", `"${label}"`) + block(`aws_sqs_queue.${label}`, "name = var.name");
    expect((await changes(named("orders"), named("audit"))).blocks).toEqual([]);
  });

  test("what is read from two accounts", async () => {
    const read = (label) =>
      `data "aws_caller_identity" "this" {\nprovider = aws.${label}\n}\n${queue(label, "data.aws_caller_identity.this.account_id")}`;
    expect((await changes(read("own"), read("foreign"))).blocks).toEqual([]);
  });

  test("the two halves of a filtered map, which one consumer can both have", async () => {
    const half = (label, filter) =>
      block(`aws_sqs_queue.${label}`, `for_each = { for k, v in var.names : k => v${filter} }`, "name = each.key");
    const before = variables + half("this", " if !v.fifo") + half("fifo", " if v.fifo");
    expect((await changes(before, variables + half("this", ""))).blocks).toEqual([]);
  });
});

test("a long chain of conditions is weighed once, and an endless one is refused", async () => {
  const chain = (length, link) =>
    `${inputs("a", "b", "c")}locals {\nl0 = var.a\n${Array.from({ length }, (_, at) => `l${at + 1} = ${link(`local.l${at}`)}\n`).join("")}}\n`;
  const toggled = (name) =>
    chain(40, (last) => `${last} ? var.b : var.c`) + block(`a_b.${name}`, "count = local.l40 ? 1 : 0", 'name = "jobs"');
  expect((await changes(toggled("x"), toggled("y"))).blocks).toEqual(["a_b.x -> a_b.y"]);
  const deep = (name) => chain(9000, (last) => `lower(${last})`) + block(`a_b.${name}`, "name = local.l9000");
  // In a process of its own, since the test runner's imports swallow a stack overflow.
  const { status, stderr } = tfmoved(folderWith(asFiles(deep("y"))), [
    "release",
    "--base",
    folderWith(asFiles(deep("x"))),
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("too deeply")]);
});
