import { describe, expect, test } from "vitest";
import { check, suggest } from "../../src/index.ts";
import { block, outcome } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

const asFolder = (files) => folderWith(typeof files === "string" ? { "main.tf": files } : files);

async function compared(before, after, options = {}) {
  const { moves, questions } = await outcome(asFolder(after), { base: asFolder(before), ...options });
  return { moves, firsts: Object.fromEntries(Object.entries(questions).map(([from, [to]]) => [from, to])) };
}

const moved = (moves) => ({ moves, firsts: {} });
const asked = (firsts) => ({ moves: {}, firsts });
const call = (name, source, ...inputs) => `module "${name}" {\nsource = "${source}"\n${inputs.join("\n")}\n}\n`;

describe("a block that is renamed and edited at once", () => {
  const queue = (label, ...lines) => block(`acme_queue.${label}`, 'name = "orders"', ...lines);

  test.each([
    ["a number", "retention = 60", "retention = 90"],
    ["its description", 'description = "For orders"', 'description = "For all orders"'],
    ["its size", 'node_type = "cache.small"', 'node_type = "cache.large"'],
    ["a nested value", 'alert {\nlevel = "warn"\n}', 'alert {\nlevel = "page"\n}'],
    ["a document", 'policy = jsonencode({ Action = "read" })', 'policy = jsonencode({ Action = "write" })'],
    ["what it runs", 'handler = "index.run"', 'handler = "main.run"'],
    ["the path of its file", 'filename = "code.zip"', 'filename = "queue/code.zip"'],
    ["the answer of a DNS name", 'record = "a.example.com"', 'record = "b.example.com"'],
  ])("is moved if it keeps its name, and only %s differs", async (_, was, is) => {
    expect(await compared(queue("orders_tmp", was), queue("orders", is))).toEqual(
      moved({ "acme_queue.orders_tmp": "acme_queue.orders" }),
    );
  });

  test.each([
    ["a word beside the name", 'location = "East US"', 'location = "West US"'],
    ["its parent", 'cluster_id = "c-1111"', 'cluster_id = "c-2222"'],
    ["a parent in a block", 'network {\nvpc_id = "vpc-11"\n}', 'network {\nvpc_id = "vpc-22"\n}'],
    ["a port", "port = 80", "port = 443"],
  ])("is asked about if %s differs", async (_, was, is) => {
    expect(await compared(queue("orders_tmp", was), queue("orders", is))).toEqual(
      asked({ "acme_queue.orders_tmp": "acme_queue.orders" }),
    );
  });

  test.each(["billing", "orders_v2", "orders_new"])("is asked about if its label becomes %s", async (label) => {
    expect(await compared(queue("orders", "retention = 60"), queue(label, "retention = 90"))).toEqual(
      asked({ "acme_queue.orders": `acme_queue.${label}` }),
    );
  });

  test("is moved under any label if three of its values stand for each edit", async () => {
    const alias = (label, target) =>
      block(
        `acme_cname_record.${label}`,
        'name = "reports"',
        'zone_name = "example.com"',
        'group_name = "dns-prod"',
        `record = "${target}"`,
      );
    expect(await compared(alias("legacy", "a.example.com"), alias("cluster", "b.example.com"))).toEqual(
      moved({ "acme_cname_record.legacy": "acme_cname_record.cluster" }),
    );
  });

  test("is moved though its label gains a word with a digit in it", async () => {
    expect(await compared(queue("orders", "retention = 60"), queue("orders_k8s", "retention = 90"))).toEqual(
      moved({ "acme_queue.orders": "acme_queue.orders_k8s" }),
    );
  });

  test("is asked about if another block has that name too", async () => {
    const other = queue("backup", "retention = 30");
    const found = await compared(
      other + queue("orders_tmp", "retention = 60"),
      other + queue("orders", "retention = 90"),
    );
    expect(found).toEqual(asked({ "acme_queue.orders_tmp": "acme_queue.orders" }));
  });

  test("is moved by a Name tag only if a consumer holds it too", async () => {
    const server = (label, script) =>
      block(`acme_server.${label}`, 'tags = { Name = "web" }', `user_data = "${script}"`);
    const record = (label) => block("acme_record.www", 'name = "www"', `target = acme_server.${label}.ip`);
    const [before, after] = [server("web_old", "start"), server("web", "start --fast")];
    const pair = { "acme_server.web_old": "acme_server.web" };
    expect(await compared(before, after)).toEqual(asked(pair));
    expect(await compared(before + record("web_old"), after + record("web"))).toEqual(moved(pair));
  });

  test.each([
    ["acme_endpoint_policy", (to) => `policy = jsonencode({ Resource = "${to}" })`, moved],
    ["acme_endpoint_rule", (to) => `sources = ["${to}"]`, asked],
  ])("is moved by its owner's ID only if an owner has one of its type: %s", async (type, argument, expected) => {
    const code = (label, value) =>
      block("acme_endpoint.api", 'name = "api"') +
      block(`${type}.${label}`, "endpoint_id = acme_endpoint.api.id", argument(value));
    expect(await compared(code("access", "any"), code("access_api", "some"))).toEqual(
      expected({ [`${type}.access`]: `${type}.access_api` }),
    );
  });

  test("is moved if it is the one block of its type that configures its owner", async () => {
    const versioning = (label, status) =>
      block("acme_bucket.logs", 'name = "logs"') +
      block(`acme_bucket_versioning.${label}`, "bucket = acme_bucket.logs.id", `rule {\nstatus = "${status}"\n}`);
    expect(await compared(versioning("this", "Enabled"), versioning("logs", "Suspended"))).toEqual(
      moved({ "acme_bucket_versioning.this": "acme_bucket_versioning.logs" }),
    );
  });
});

test("an object follows its values to the next label when a newcomer takes its own", async () => {
  const apps = (...names) =>
    block("terraform_data.network", 'input = { name = "backbone" }') +
    names
      .map((name, at) =>
        block(
          `terraform_data.app_${at}`,
          `input = { name = "${name}-shop", size = 2, network_id = terraform_data.network.id }`,
        ),
      )
      .join("");
  expect(await compared(apps("ash"), apps("elm", "ash"))).toEqual(
    moved({ "terraform_data.app_0": "terraform_data.app_1" }),
  );
});

test("a grant of another role is another grant", async () => {
  const grant = (label, role) =>
    block(`acme_project_iam_member.${label}`, 'project = "shop"', 'member = "user:ci"', `role = "roles/${role}"`);
  expect((await compared(grant("ci", "viewer"), grant("ci_admin", "admin"))).moves).toEqual({});
});

test("a twin in a renamed module does not keep its index when the list has shrunk to another's", async () => {
  const files = (name, tenants) => ({
    "main.tf": call(name, "./core", `tenants = ${JSON.stringify(tenants)}`),
    "core/main.tf":
      'variable "tenants" {}\n' +
      block("acme_app.main", "count = length(var.tenants)", "name = var.tenants[count.index]") +
      block("acme_ip.main", "count = length(var.tenants)", 'domain = "public"'),
  });
  expect((await compared(files("a", ["birch", "elm"]), files("b", ["elm"]))).moves).toEqual({
    "module.a.acme_app.main[1]": "module.b.acme_app.main[0]",
  });
});

describe("what refers to an object in question", () => {
  const role = (label) => block(`acme_role.${label}`, `name = "${label}"`, 'trust = "builds.example.com"');

  test("is moved if it only uses that object", async () => {
    const project = (label, by) =>
      role(by) + block(`acme_project.${label}`, 'name = "site"', `service_role = acme_role.${by}.arn`);
    expect(await compared(project("a", "runner"), project("b", "runner_site"))).toEqual({
      moves: { "acme_project.a": "acme_project.b" },
      firsts: { "acme_role.runner": "acme_role.runner_site" },
    });
  });

  test("is asked about if it is a part of that object", async () => {
    const policy = (label, of) =>
      role(of) + block(`acme_role_policy.${label}`, 'name = "read"', `role = acme_role.${of}.id`);
    expect((await compared(policy("a", "runner"), policy("b", "runner_site"))).moves).toEqual({});
  });
});

test("a module is extracted or inlined, though it words a description otherwise", async () => {
  const members = (description) =>
    block("acme_kms_key.this", `description = "${description}"`, 'policy = "allow the queue"') +
    block("acme_queue.mail", 'name = "mail"', "kms_key_id = acme_kms_key.this.id");
  const flat = members("Encrypts the mail");
  const nested = { "main.tf": call("mail", "./queue"), "queue/main.tf": members("Key for mail") };
  const pairs = ["acme_kms_key.this", "acme_queue.mail"].map((address) => [address, `module.mail.${address}`]);
  expect(await compared(flat, nested)).toEqual(moved(Object.fromEntries(pairs)));
  expect(await compared(nested, flat)).toEqual(moved(Object.fromEntries(pairs.map((pair) => pair.toReversed()))));
});

describe("blocks that are extracted together", () => {
  const BUCKET = block("acme_bucket.logs", 'name = "shop-logs"', 'region = "north-1"');
  const extracted = async (was, is) => {
    const shared = 'variable "stage" {}\n';
    const root = `${shared}variable "team" {}\n`;
    const after = {
      "main.tf": root + call("zone_1", "./zone", "stage = var.stage"),
      "zone/main.tf": shared + BUCKET + is,
    };
    const { moves, firsts } = await compared(root + BUCKET + was, after);
    expect(moves["acme_bucket.logs"]).toBe("module.zone_1.acme_bucket.logs");
    const { "acme_bucket.logs": _, ...others } = moves;
    return { moves: others, firsts };
  };
  const alarm = (name) => block("acme_alarm.errors", `name = "${name}"`, 'metric = "http-5xx"', "threshold = 3");
  const ALARM = { "acme_alarm.errors": "module.zone_1.acme_alarm.errors" };

  test("keep a name that is now worked out from an input", async () => {
    expect(await extracted(alarm("prod-errors"), alarm("${var.stage}-errors"))).toEqual(moved(ALARM));
  });

  test.each([
    ["prod-errors", "prod-faults"],
    ["prod-errors", "${var.stage}-faults"],
    ["${var.stage}-errors", "${var.stage}-api-errors"],
    ["${var.team}-errors", "${var.stage}-errors"],
  ])("do not keep the name %s as %s", async (was, is) => {
    expect(await extracted(alarm(was), alarm(is))).toEqual(asked(ALARM));
  });

  test("take along what configures one of them, under any label", async () => {
    const policy = (label, action) =>
      block(
        `acme_bucket_policy.${label}`,
        "bucket = acme_bucket.logs.id",
        `policy = jsonencode({ Action = "${action}" })`,
      );
    expect(await extracted(policy("readers", "read"), policy("access", "list"))).toEqual(
      moved({ "acme_bucket_policy.readers": "module.zone_1.acme_bucket_policy.access" }),
    );
  });

  test("leave a question about an edited part of one of them", async () => {
    const replica = (label, days, text) =>
      block(`acme_replica.${label}`, "source_id = acme_bucket.logs.id", `days = ${days}`, `description = "${text}"`);
    expect(await extracted(replica("spare", 7, "A spare"), replica("copy", 10, "The copy"))).toEqual(
      asked({ "acme_replica.spare": "module.zone_1.acme_replica.copy" }),
    );
  });
});

describe("an edited block with no name of its own", () => {
  const job = (label, image, ...lines) =>
    block(`acme_job.${label}`, `spec = "job {\\n image = ${image}\\n}"`, ...lines);
  const nested = (text) => ({ "main.tf": call("svc", "./svc"), "svc/main.tf": text });

  test("is moved into a module under a label that says what it is", async () => {
    expect(await compared(job("billing", "v1"), nested(job("billing", "v2")))).toEqual(
      moved({ "acme_job.billing": "module.svc.acme_job.billing" }),
    );
  });

  test("is moved where its label is only respelled", async () => {
    expect(await compared(job("Web-API", "v1"), job("web_api", "v2"))).toEqual(
      moved({ "acme_job.Web-API": "acme_job.web_api" }),
    );
  });

  test.each(["this", "default", "job"])("is not moved under the label %s", async (label) => {
    expect((await compared(job(label, "v1"), nested(job(label, "v2")))).moves).toEqual({});
  });

  test("is not moved by its index in a list", async () => {
    const jobs = (...images) =>
      job("billing", `\${${JSON.stringify(images)}[count.index]}`, `count = ${images.length}`);
    expect((await compared(jobs("a1", "b1"), nested(jobs("b2", "a2")))).moves).toEqual({});
  });

  test("is not moved if it may be elsewhere, or where two modules have that label", async () => {
    const before = job("billing", "v1", 'region = "north"');
    expect((await compared(before, nested(job("billing", "v2", 'region = "south"')))).moves).toEqual({});
    const twice = {
      ...nested(job("billing", "v2", 'region = "north"')),
      "main.tf": call("a", "./svc") + call("b", "./svc"),
    };
    expect((await compared(before, twice)).moves).toEqual({});
  });

  test("is moved if it is attached as before, and only its description is rewritten", async () => {
    const rules = (prefix, ...texts) =>
      block("acme_firewall.db", 'name = "db"') +
      ["ingress", "egress"]
        .map((way, at) =>
          block(
            `acme_rule.${prefix}${way}`,
            "firewall_id = acme_firewall.db.id",
            `type = "${way}"`,
            `description = "${texts[at]}"`,
          ),
        )
        .join("");
    expect(await compared(rules("proxy_", "Proxy in", "Proxy out"), rules("", "Traffic in", "Traffic out"))).toEqual(
      moved({ "acme_rule.proxy_egress": "acme_rule.egress", "acme_rule.proxy_ingress": "acme_rule.ingress" }),
    );
  });
});

test.each([
  ["force_destroy = true", moved],
  ['acl = "private"\nversioning {\nenabled = true\n}\nlogging {\nto = "logs"\n}', moved],
  ['region = "north-1"', asked],
])("a bucket that goes into a module with other tags and fewer arguments (%#)", async (argument, expected) => {
  const bucket = (label, tag, ...lines) =>
    block(`acme_bucket.${label}`, 'bucket = "shop-assets"', `tags = { Name = "${tag}" }`, ...lines);
  const after = { "main.tf": call("secure_assets", "./bucket"), "bucket/main.tf": bucket("this", "shop-assets") };
  expect(await compared(bucket("assets", "Static files", argument), after)).toEqual(
    expected({ "acme_bucket.assets": "module.secure_assets.acme_bucket.this" }),
  );
});

test.each([
  ["10.0.1.0/24", { "aws_subnet.cache": "aws_subnet.database" }],
  ["10.0.2.0/24", {}],
])("a subnet with another label and Name tag is known by its range: %s", async (range, moves) => {
  const subnet = (label, cidr) =>
    block(
      `aws_subnet.${label}`,
      'vpc_id = "vpc-0a1b2c"',
      'availability_zone = "eu-west-1a"',
      `cidr_block = "${cidr}"`,
      `tags = { Name = "${label}" }`,
    );
  expect((await compared(subnet("cache", "10.0.1.0/24"), subnet("database", range))).moves).toEqual(moves);
});

test("unedited blocks go to another module, though others there replace their neighbours", async () => {
  const shared =
    block("acme_role_attachment.run", 'role = "job-runner"', 'policy = "run-all-jobs"') +
    block("acme_group.jobs", 'name = "jobs"') +
    block("acme_rule.out", "group_id = acme_group.jobs.id", 'to = "anywhere-public"');
  const others = (name) =>
    ["queue", "topic", "bucket"].map((type) => block(`acme_${type}.main`, `name = "${name}-${type}"`)).join("");
  const before = { "main.tf": call("a", "./a"), "a/main.tf": shared + others("old") };
  const after = { "main.tf": call("b", "./b"), "b/main.tf": shared + others("new") };
  expect((await compared(before, after)).moves).toEqual({
    "module.a.acme_group.jobs": "module.b.acme_group.jobs",
    "module.a.acme_role_attachment.run": "module.b.acme_role_attachment.run",
    "module.a.acme_rule.out": "module.b.acme_rule.out",
  });
});

test("the only part of a renamed object is asked about, though it gets another name", async () => {
  const key = (label) =>
    block(`acme_key.${label}`, 'description = "Signs tokens"', 'spec = "ecc-p256-signing"') +
    block(`acme_alias.${label}`, `name = "alias/${label}"`, `target_id = acme_key.${label}.id`);
  expect(await compared(key("reset"), key("verify"))).toEqual({
    moves: { "acme_key.reset": "acme_key.verify" },
    firsts: { "acme_alias.reset": "acme_alias.verify" },
  });
});

test.each([
  ["aws_region", "name", "eu-west-1"],
  ["aws_default_tags", "tags.stage", "prod"],
])("data.%s gives what its provider is configured with", async (type, attribute, value) => {
  const provider = (alias, region, stage) =>
    `provider "aws" {\nalias = "${alias}"\nregion = "${region}"\ndefault_tags {\ntags = { stage = "${stage}" }\n}\n}\n`;
  const providers = provider("near", "eu-west-1", "prod") + provider("far", "us-east-1", "test");
  const before = providers + block("aws_backup_vault.first", `name = "vault-${value}"`, "provider = aws.near");
  const after = {
    "main.tf":
      providers +
      call("a", "./vault", "providers = { aws = aws.far }") +
      call("b", "./vault", "providers = { aws = aws.near }"),
    "vault/main.tf": `data "${type}" "current" {}\n${block("aws_backup_vault.this", `name = "vault-\${data.${type}.current.${attribute}}"`)}`,
  };
  expect(await compared(before, after)).toEqual(moved({ "aws_backup_vault.first": "module.b.aws_backup_vault.this" }));
});

describe("a call that is renamed along with its inputs", () => {
  const calls = (...names) => ({
    "main.tf": names.map((name) => call(name, "./store", `name = "${name}"`)).join(""),
    "store/main.tf": `variable "name" {}\n${block("acme_store.this", "name = var.name")}`,
  });

  test("is asked about if it keeps a word of its own", async () => {
    expect(await compared(calls("csv_invoices_data"), calls("invoices_for_audit_data"))).toEqual(
      asked({ "module.csv_invoices_data.acme_store.this": "module.invoices_for_audit_data.acme_store.this" }),
    );
  });

  test("is not, if it only follows the same convention", async () => {
    expect(
      await compared(calls("dev_team_web", "dev_team_procurement"), calls("dev_team_web", "dev_team_analytics")),
    ).toEqual(moved({}));
    expect(await compared(calls("user_ana", "user_eve"), calls("user_ana", "user_bob"))).toEqual(moved({}));
  });
});

test("a single block that joins a for_each is offered the key that edits it least", async () => {
  const before = block("acme_probe.home", 'host = "example.com"', 'path = "/wiki/main:page"');
  const after = block(
    "acme_probe.pages",
    'for_each = { a = "blank%3Asheet", b = "main%3Apage", c = "special%3Alog" }',
    'host = "example.com"',
    'path = "/wiki/${each.value}"',
  );
  expect(await compared(before, after)).toEqual(asked({ "acme_probe.home": 'acme_probe.pages["b"]' }));
});

test("a block moves into an address that had no instances", async () => {
  const module = `variable "on" {}\n${block("acme_record.www", "count = var.on ? 1 : 0", 'name = "www"')}`;
  const files = (on, rest = "") => ({ "main.tf": call("site", "./site", `on = ${on}`) + rest, "site/main.tf": module });
  expect(await compared(files(false, block("acme_record.site", 'name = "www"')), files(true))).toEqual(
    moved({ "acme_record.site": "module.site.acme_record.www[0]" }),
  );
});

test("an import block does not hide that its resource may be one that was deleted", async () => {
  const after = `${block("acme_group.prod_extra", 'name = "prod-extra"')}import {\nto = acme_group.prod_extra\nid = "g-1"\n}\n`;
  expect(await compared(block("acme_group.prod", 'name = "prod"'), after)).toEqual(
    asked({ "acme_group.prod": "acme_group.prod_extra" }),
  );
});

describe.each([
  [
    "a block with an unknown count",
    (name) => `variable "on" {}\n${block(`acme_alarm.${name}`, "count = var.on ? 1 : 0", `name = "${name}"`)}`,
    "acme_alarm",
  ],
  ["a call that is not installed", (name) => call(name, "acme/alarm/aws", `name = "${name}"`), "module"],
])("%s, renamed along with its object,", (_, code, type) => {
  const [from, to] = [`${type}.timeout`, `${type}.scan_timeout`];

  test("is asked about", async () => {
    expect(await compared(code("timeout"), code("scan_timeout"))).toEqual(asked({ [from]: to }));
  });

  test("fails the check once, until a block or an answer settles it", async () => {
    const after = code("scan_timeout");
    const rules = async (text, answers = []) => {
      const report = await check({ dir: asFolder(text), base: asFolder(code("timeout")), environment: {}, answers });
      return [report.passed, report.findings.flatMap(({ rule }) => (rule === "unchecked" ? [] : rule))];
    };
    expect(await rules(after)).toEqual([false, ["unevaluated-block"]]);
    expect(await rules(`${after}moved {\nfrom = ${from}\nto = ${to}\n}\n`)).toEqual([true, []]);
    expect(await rules(after, [{ kind: "destroy", from }])).toEqual([true, []]);
  });

  test("takes a move for an answer", async () => {
    const answers = [{ kind: "move", from, to }];
    expect(await compared(code("timeout"), code("scan_timeout"), { answers })).toEqual(moved({ [from]: to }));
  });
});

describe("a block that a default switches off", () => {
  const OFF = 'variable "on" {\ndefault = false\n}\n';
  const alarm = (label, name, count = "var.on ? 1 : 0") =>
    OFF + block(`acme_alarm.${label}`, `count = ${count}`, `name = "${name}"`, 'metric = "latency-p99"');
  const [from, to] = ["acme_alarm.timeout", "acme_alarm.scan_timeout"];
  const [before, after] = [alarm("timeout", "timeout"), alarm("scan_timeout", "scan-timeout")];

  test("is asked about if it is renamed along with its object", async () => {
    expect(await compared(before, after)).toEqual(asked({ [from]: to }));
    expect(await compared(before, after, { answers: [{ kind: "move", from, to }] })).toEqual(moved({ [from]: to }));
    expect(await compared(before, after, { answers: [{ kind: "destroy", from }] })).toEqual(moved({}));
  });

  test("is asked about if it merges into its opposite at another version", async () => {
    const network = (name, version, count) =>
      call(
        name,
        "acme/network/acme",
        `version = "${version}"`,
        `count = ${count}`,
        'name = "shop-main"',
        'cidr = "10.0.0.0/16"',
      );
    const both = network("legacy", "1.2.0", "var.on ? 1 : 0") + network("main", "2.4.0", "var.on ? 0 : 1");
    expect(await compared(OFF + both, OFF + network("main", "2.4.0", "1"))).toEqual(
      asked({ "module.legacy": "module.main" }),
    );
  });

  test("is asked about once, in the deployment that turns it on", async () => {
    const environments = {
      dev: { workspace: "dev", varFiles: ["dev.tfvars"] },
      prod: { workspace: "prod", varFiles: ["prod.tfvars"] },
    };
    const files = (text) => ({
      "main.tf": text,
      "dev.tfvars": "",
      "prod.tfvars": "on = true\n",
      ".tfmoved.json": JSON.stringify({ version: 1, environments }),
    });
    expect(await compared(files(before), files(after))).toEqual(asked({ [`${from}[0]`]: `${to}[0]` }));
  });

  test("is not asked about if the variable is given", async () => {
    const given = (text) => ({ "main.tf": text, "terraform.tfvars": "on = false\n" });
    expect(await compared(given(before), given(after))).toEqual(moved({}));
  });

  test("is where a renamed block goes that was on", async () => {
    const [on, off] = [alarm("timeout", "timeout", "1"), alarm("scan_timeout", "timeout")];
    const passes = async (text) => (await check({ dir: asFolder(text), base: asFolder(on), environment: {} })).passed;
    expect(await passes(off)).toBe(false);
    expect(await passes(`${off}moved {\nfrom = ${from}\nto = ${to}\n}\n`)).toBe(true);
  });
});

describe("keys that only a state knows", () => {
  const passes = async (before, after) =>
    (await check({ dir: asFolder(after), base: asFolder(before), environment: {} })).passed;

  test("may be those of switched blocks that have gone", async () => {
    const shared = 'variable "on" {}\ndata "acme_regions" "all" {}\n';
    const single = (region) => block(`acme_scanner.${region}`, "count = var.on ? 1 : 0", `name = "scan-${region}"`);
    const merged = block(
      "acme_scanner.all",
      "for_each = toset(data.acme_regions.all.names)",
      'name = "scanner-${each.key}"',
    );
    expect(await passes(shared + single("north") + single("south"), shared + merged)).toBe(false);
  });

  test("may go from a block that gains a filter to a new one beside it", async () => {
    const records = (label, keys) => block(`acme_record.${label}`, `for_each = ${keys}`, "name = each.key");
    const [shared, some] = [
      'variable "hosts" {}\nvariable "others" {}\n',
      "{ for name, host in var.hosts : name => host if host.legacy }",
    ];
    const [before, filtered] = [shared + records("old", "var.hosts"), shared + records("old", some)];
    expect(await passes(before, filtered)).toBe(true);
    expect(await passes(before, filtered + records("new", "var.others"))).toBe(true);
    const split = filtered + records("new", "{ for name, host in var.hosts : name => host if !host.legacy }");
    expect(await passes(before, split)).toBe(false);
    expect(await passes(before, `${split}moved {\nfrom = acme_record.old["a"]\nto = acme_record.new["a"]\n}\n`)).toBe(
      true,
    );
  });

  test("may gain a known one, also where a second block takes them from the first", async () => {
    const code = (names) =>
      `data "acme_repos" "all" {}\nlocals {\nnames = concat(${names}, data.acme_repos.all.names)\n}\n` +
      block("acme_repo.all", "for_each = toset(local.names)", "name = each.key") +
      block(
        "acme_policy.all",
        "for_each = toset([for name in local.names : acme_repo.all[name].name])",
        "repo = each.key",
      );
    expect(await passes(code('["a"]'), code('["a", "b"]'))).toBe(true);
    expect(await passes(code('["a"]'), code('["b"]'))).toBe(false);
  });
});

describe("one of two blocks with the same name and location goes", () => {
  const record = (label, zone, ...lines) =>
    block(`acme_record.${label}`, 'name = "www"', `zone_name = "${zone}"`, ...lines);
  const KEPT = record("site", "example.com", "ttl = 60");
  const rules = async (before, after, answers = []) => {
    const { findings } = await check({ dir: asFolder(after), base: asFolder(before), environment: {}, answers });
    return findings.map(({ rule }) => rule);
  };

  test("which fails the check, until it is forgotten or meant to be destroyed", async () => {
    const before = KEPT + record("legacy", "example.com", "ttl = 300");
    expect(await rules(before, KEPT)).toEqual(["shared-object"]);
    expect(
      await rules(before, `${KEPT}removed {\nfrom = acme_record.legacy\nlifecycle {\ndestroy = false\n}\n}\n`),
    ).toEqual([]);
    expect(await rules(before, KEPT, [{ kind: "destroy", from: "acme_record.legacy" }])).toEqual([]);
  });

  test("but not in another zone, nor as one of a block's instances", async () => {
    expect(await rules(KEPT + record("legacy", "example.org"), KEPT)).toEqual([]);
    const onDevice = (id) => record(`on_${id}`, "example.com", `device_id = ${id}`);
    expect(await rules(onDevice(1) + onDevice(2), onDevice(1))).toEqual([]);
    expect(await rules(record("a", "example.com", "count = 2"), record("a", "example.com", "count = 1"))).toEqual([]);
  });
});

test("an edited policy is compared part by part, though its statements have shifted", async () => {
  const statement = (id) =>
    `{ Sid = "s${id}", Resource = [for n in range(30) : "\${acme_bucket.logs.arn}/${id}/\${n}"] }`;
  const policy = (label, ids) =>
    block("acme_bucket.logs", 'name = "logs"') +
    block(`acme_policy.${label}`, 'name = "read"', `policy = jsonencode({ Statement = [${ids.map(statement)}] })`);
  const ids = Array.from({ length: 40 }, (_, id) => id);
  const moves = async (after) =>
    (await suggest({ dir: asFolder(policy("reader", after)), base: asFolder(policy("read", ids)), environment: {} }))
      .moves;
  expect(await moves(ids.toReversed())).toMatchObject([{ to: "acme_policy.reader", differing: [] }]);
  expect(await moves([99, ...ids.slice(1).toReversed()])).toMatchObject([
    { to: "acme_policy.reader", differing: ["policy"] },
  ]);
});

describe("a block that is written where another was", () => {
  const stack = (name) => call(name, "acme/stack/aws", `title = "${name}"`);
  const stages = (name) => ["dev", "prod"].map((stage) => stack(`${name}_${stage}`)).join("");
  const queue = (name) => block(`acme_queue.${name}`, `name = "${name}"`);

  test("is asked about if the two share a word of their own", async () => {
    expect(await compared(queue("mail_out"), queue("post_box_out"))).toEqual(
      asked({ "acme_queue.mail_out": "acme_queue.post_box_out" }),
    );
  });

  test("is asked about if others are renamed alike, each with its own successor first", async () => {
    expect(await compared(stages("billing") + stages("search"), stages("billing") + stages("finder"))).toEqual(
      asked({ "module.search_dev": "module.finder_dev", "module.search_prod": "module.finder_prod" }),
    );
  });

  test("is asked about if its file is renamed too", async () => {
    const files = (name) => ({ "main.tf": block("acme_zone.main"), [`${name}.tf`]: queue(name) });
    expect(await compared(files("mail_out"), files("post_box_out"))).toEqual(
      asked({ "acme_queue.mail_out": "acme_queue.post_box_out" }),
    );
  });

  test("is not, if a block that stays stands between them", async () => {
    const zone = block("acme_zone.main");
    expect(await compared(queue("mail_out") + zone, zone + queue("post_box_out"))).toEqual(moved({}));
  });
});

test("what shares a renamed key is asked about, though its own name has changed", async () => {
  const code = (key) =>
    `locals { repos = { ${key} = "Playwright / Run Tests", docs = "Spelling" } }\n` +
    block("acme_repo.all", "for_each = local.repos", "name = each.key") +
    block("acme_rule.all", "for_each = local.repos", 'name = "main-checks"', "check = each.value");
  const after = `${code("picker")}moved {\nfrom = acme_rule.all["editor"]\nto = acme_rule.all["picker"]\n}\n`;
  expect(await compared(code("editor"), after)).toEqual(
    asked({ 'acme_repo.all["editor"]': 'acme_repo.all["picker"]' }),
  );
});

describe("what reads a module that is not installed", () => {
  const worker = (label, name) =>
    call(label, "acme/worker/aws", `name = "${name}"`) +
    block(`acme_role_policy.${label}_read`, `role = module.${label}.role_name`, 'policy = "read"');

  test("follows its call to a new address", async () => {
    const [before, after] = [
      worker("a", "thumbnails") + worker("b", "invoices"),
      worker("bills", "invoices") + worker("images", "thumbnails"),
    ];
    expect(await compared(before, after)).toEqual(
      moved({
        "module.a": "module.images",
        "module.b": "module.bills",
        "acme_role_policy.a_read": "acme_role_policy.images_read",
        "acme_role_policy.b_read": "acme_role_policy.bills_read",
      }),
    );
  });

  test("is not moved if its call is another", async () => {
    expect((await compared(worker("a", "thumbnails"), worker("bills", "invoices"))).moves).toEqual({});
  });
});

describe("an edited block within a call that is renamed", () => {
  const files = (label, rule, inputs = 'name = "shop"') => ({
    "main.tf": call(label, "./app", inputs),
    "app/main.tf":
      'variable "name" {}\n' +
      ["store", "queue", "topic"].map((type) => block(`acme_${type}.this`, `name = "\${var.name}-${type}"`)).join("") +
      block("acme_rule.this", `name = "${rule}"`),
  });

  test("goes with the rest, as it would stay with them", async () => {
    const { moves, firsts } = await compared(files("app", "allow"), files("shop", "allow-eu"));
    expect([moves["module.app.acme_rule.this"], firsts]).toEqual(["module.shop.acme_rule.this", {}]);
  });

  test("is not moved if the rest is renamed too", async () => {
    expect((await compared(files("app", "allow"), files("shop", "allow-eu", 'name = "blog"'))).moves).toEqual({});
  });
});

test("an object is not moved to a lookalike while a block with an unknown count may be it", async () => {
  const group = (label, ...lines) =>
    block(`acme_group.${label}`, ...lines, 'description = "Lets the pipeline out"', 'vpc_id = "vpc-0a1b2c"');
  const variable = 'variable "stage" {}\n';
  const after =
    group("etl_new", 'name_prefix = "etl-group"') +
    group("etl_old", 'count = var.stage == "prod" ? 1 : 0', 'name = "etl-group"');
  expect(await compared(variable + group("etl", 'name = "etl-group"'), variable + after)).toEqual(
    asked({ "acme_group.etl": "acme_group.etl_old[0]" }),
  );
});

test.each([
  ["those with the same arguments give one parent", "shop", moved],
  ["those with other arguments give two", "blog", asked],
])("of two data sources, %s", async (_, vault, expected) => {
  const code = (label, name) =>
    `data "acme_vault" "${label}" {\nname = "${name}"\n}\n` +
    block(
      `acme_item.${label}`,
      `vault = data.acme_vault.${label}.uuid`,
      'title = "Grafana admin"',
      'kind = "login/password"',
    );
  expect(await compared(code("admin", "shop"), code("admin_login", vault))).toEqual(
    expected({ "acme_item.admin": "acme_item.admin_login" }),
  );
});

test.each(["identifier", "dataset_id"])("an object that keeps its %s is moved through an edit", async (name) => {
  const code = (label, size) => block(`acme_dataset.${label}`, `${name} = "sales-eu"`, `size = "${size}"`);
  expect(await compared(code("sales", "small"), code("sales_eu", "large"))).toEqual(
    moved({ "acme_dataset.sales": "acme_dataset.sales_eu" }),
  );
});

test("a data source's nested block has computed attributes too", async () => {
  const code = (label) =>
    'data "acme_space" "mesh" {\nmetadata {\nname = "mesh"\n}\n}\n' +
    block(
      `acme_app.${label}`,
      "space = data.acme_space.mesh.metadata[0].name",
      "labels = data.acme_space.mesh.metadata[0].labels",
    );
  const { warnings, report } = await outcome(asFolder(code("site")), { base: asFolder(code("web")) });
  expect(warnings).toEqual([]);
  expect(report.moves[0].evidence[0].attributes).toEqual(["labels", "space"]);
});

test("a key that rests on the default of a unit's get_env is asked about, until the variable is set", async () => {
  const unit = (resource) => ({
    "terragrunt.hcl": 'inputs = { stage = get_env("STAGE", "dev") }',
    "main.tf": `variable "stage" {}\n${resource}`,
  });
  const before = unit(block("acme_queue.jobs", 'name = "orders-jobs"'));
  const after = unit(block("acme_queue.jobs", "for_each = toset([var.stage])", 'name = "orders-jobs"'));
  expect(await compared(before, after)).toEqual(asked({ "acme_queue.jobs": 'acme_queue.jobs["dev"]' }));
  expect(await compared(before, after, { environment: { STAGE: "prod" } })).toEqual(
    moved({ "acme_queue.jobs": 'acme_queue.jobs["prod"]' }),
  );
});

test("a block that gains a switch by for_each is moved to its one key", async () => {
  const acl = (...lines) => `variable "on" {}\n${block("acme_acl.edge", ...lines, 'name = "edge-acl"')}`;
  expect(await compared(acl(), acl('for_each = toset(var.on ? ["on"] : [])'))).toEqual(
    moved({ "acme_acl.edge": 'acme_acl.edge["on"]' }),
  );
});

test("what shares a resource name with a renamed block is asked about", async () => {
  const code = (label) =>
    block(`acme_grant.${label}`, 'audience = "https://api.example.com"') +
    block(`acme_key.${label}`, `name = "${label}"`);
  expect(await compared(code("accounts"), code("identity"))).toEqual({
    moves: { "acme_grant.accounts": "acme_grant.identity" },
    firsts: { "acme_key.accounts": "acme_key.identity" },
  });
});

test.each([
  ["a list", 'alarm_actions = ["pager"]', 'alarm_actions = ["chat"]', moved],
  ["a word", 'region = "eu-west-1"', 'region = "us-east-1"', asked],
])("a call that keeps both its names goes to another module, but for %s", async (_, was, is, expected) => {
  const alarm = (line) => call("sign_ups", "acme/alarm/aws", 'alarm_name = "Sign-ups are throttled"', line);
  const files = (site, auth) => ({
    "main.tf": call("site", "./site") + call("auth", "./auth"),
    "site/main.tf": site,
    "auth/main.tf": auth,
  });
  expect(await compared(files(alarm(was), ""), files("", alarm(is)))).toEqual(
    expected({ "module.site.module.sign_ups": "module.auth.module.sign_ups" }),
  );
});

test("of two edited candidates, the one that keeps the name is offered first", async () => {
  const app = (label, name, tier) => block(`acme_app.${label}`, `name = "${name}"`, `region = "${tier}"`);
  const after = app("a_web", "birth", "north") + app("b_web", "birch", "east");
  expect(await compared(app("web", "birch", "north"), after)).toEqual(asked({ "acme_app.web": "acme_app.b_web" }));
});

test("the only child of a renamed parent is still asked about once the parent has its block", async () => {
  const code = (parent, label, name) =>
    block(`acme_network.${parent}`, 'name = "backbone"') +
    block(`acme_app.${label}`, `name = "${name}"`, `network_id = acme_network.${parent}.id`);
  const [before, after] = [code("main", "shop", "storefront"), code("shared", "web", "public-site")];
  const firsts = { "acme_app.shop": "acme_app.web" };
  expect((await compared(before, after)).firsts).toEqual(firsts);
  expect(await compared(before, `${after}moved {\nfrom = acme_network.main\nto = acme_network.shared\n}\n`)).toEqual(
    asked(firsts),
  );
});

test("a grant is asked about if who holds it may have changed", async () => {
  const grant = (label, member) =>
    block(`acme_iam_member.${label}`, 'role = "roles/sql.editor"', 'project = "acme-data"', `member = ${member}`);
  const before = block("acme_account.backup", 'name = "db-backup"') + grant("db_backup", "acme_account.backup.email");
  const after = `data "acme_account" "backup" {\nname = "backup-db"\n}\n${grant("backup_db", "data.acme_account.backup.email")}`;
  expect(await compared(before, after)).toEqual(asked({ "acme_iam_member.db_backup": "acme_iam_member.backup_db" }));
});

test.each([
  ["the provider's", "acme-data", moved],
  ["another", "acme-test", asked],
])("an object that gains a project which is %s", async (_, project, expected) => {
  const provider = 'provider "acme" {\nproject = "acme-data"\n}\n';
  const account = (label, ...lines) => provider + block(`acme_account.${label}`, 'name = "runtime"', ...lines);
  expect(
    await compared(account("app_runtime", 'size = "s"'), account("runtime", 'size = "m"', `project = "${project}"`)),
  ).toEqual(expected({ "acme_account.app_runtime": "acme_account.runtime" }));
});

test("a long block that is given other names in place is asked about", async () => {
  const settings = Array.from({ length: 8 }, (_, at) => `option_${at} = true`);
  const client = (name) => block(`acme_client.${name}`, `name = "${name}"`, ...settings);
  expect(await compared(client("management"), client("dormant"))).toEqual(
    asked({ "acme_client.management": "acme_client.dormant" }),
  );
});

test("a grant of another role to the same member is another grant", async () => {
  const grant = (label, role) =>
    block(`acme_iam_member.${label}`, 'project = "acme-data"', 'member = "user:ana@example.com"', `role = "${role}"`);
  const zone = block("acme_zone.main");
  expect(
    await compared(grant("photos", "roles/storage.viewer") + zone, zone + grant("audit", "roles/iam.reviewer")),
  ).toEqual(moved({}));
});

test("a block that this workspace switches off is asked about, as another workspace may have it", async () => {
  const rule = (label) =>
    block(`acme_rule.${label}`, 'count = terraform.workspace == "live" ? 1 : 0', `name = "${label}"`);
  expect(await compared(rule("daily_run"), rule("daily_import_run"), { workspace: "test" })).toEqual(
    asked({ "acme_rule.daily_run": "acme_rule.daily_import_run" }),
  );
});

test("a rename inside a call with unknown keys is a finding with its block", async () => {
  const files = (label) => ({
    "main.tf": `variable "apps" {}\n${call("app", "./app", "for_each = var.apps")}`,
    "app/main.tf": block(`acme_queue.${label}`, 'name = "orders-queue"'),
  });
  const { moves, findings } = await check({
    dir: asFolder(files("jobs")),
    base: asFolder(files("q")),
    environment: {},
  });
  expect(moves.map(({ from, to }) => [from, to])).toEqual([["module.app.acme_queue.q", "module.app.acme_queue.jobs"]]);
  expect(findings.map(({ rule, fix }) => [rule, fix.blocks.file])).toEqual([["missing-move", "app/moved.tf"]]);
});

test("a block into an address that a default switches off is not overruled by a lookalike", async () => {
  const group = (label, ...lines) =>
    block(`acme_group.${label}`, ...lines, 'name = "etl-group"', 'vpc_id = "vpc-0a1b2c"');
  const variable = 'variable "legacy" { default = false }\n';
  const after =
    variable +
    group("etl_new", "size = 2") +
    group("etl_old", "count = var.legacy ? 1 : 0") +
    "moved {\nfrom = acme_group.etl\nto = acme_group.etl_old[0]\n}\n";
  const report = await check({ dir: asFolder(after), base: asFolder(variable + group("etl")), environment: {} });
  expect([report.findings, report.moves]).toEqual([[], []]);
});

test("a question about a block in a call that is switched off takes its answer", async () => {
  const files = (label) => ({
    "main.tf": `variable "apps" { default = {} }\n${call("app", "./app", "for_each = var.apps")}`,
    "app/main.tf": block(`acme_pool.${label}`, `name = "${label}"`),
  });
  const [before, after] = [files("ca_pool"), files("root_ca_pool")];
  const [from, to] = ["module.app[*].acme_pool.ca_pool", "module.app[*].acme_pool.root_ca_pool"];
  expect(await compared(before, after)).toEqual(asked({ [from]: to }));
  expect(await compared(before, after, { answers: [{ kind: "move", from, to }] })).toEqual(
    moved({ "module.app.acme_pool.ca_pool": "module.app.acme_pool.root_ca_pool" }),
  );
  expect(await compared(before, after, { answers: [{ kind: "destroy", from }] })).toEqual(moved({}));
});

test("a call that is not installed does not move to where it gets another provider", async () => {
  const providers = 'provider "acme" {\nregion = "eu"\n}\nprovider "acme" {\nalias = "peer"\nregion = "us"\n}\n';
  const vpc = call("vpc", "acme/vpc/aws", 'name = "enclave-vpc"');
  const after = (alias) => ({
    "main.tf": providers + call("stack", "./stack", `providers = { acme = ${alias} }`),
    "stack/main.tf": vpc,
  });
  const pair = { "module.vpc": "module.stack.module.vpc" };
  expect(await compared(providers + vpc, after("acme"))).toEqual(moved(pair));
  expect(await compared(providers + vpc, after("acme.peer"))).toEqual(asked(pair));
});
