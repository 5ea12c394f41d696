import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { forEach } from "../../src/index.ts";
import { block, FIXTURES, stateOf } from "../support/project.ts";
import { after, movesIn, refusalOf } from "../support/refactor.ts";

const each = (addresses, options = {}) => [forEach, { addresses: [addresses].flat(), ...options }];
const squeezed = (text) => text.replace(/\s+/g, " ");

describe("merging", () => {
  test("the NetBox regions gives a readable map", async () => {
    const code = readFileSync(join(FIXTURES, "netbox/before/main.tf"), "utf8");
    const files = await after(code, each(["netbox_region.sp", "netbox_region.df"], { name: "estado" }));
    expect(files["main.tf"]).toContain(`locals {
  estados = {
    sp = {
      name        = "São Paulo"
      description = "Estado de São Paulo"
    }
    df = {
      name        = "Distrito Federal"
      description = "Distrito Federal"
    }
  }
}

resource "netbox_region" "estado" {
  for_each = local.estados

  name        = each.value.name
  description = each.value.description
  slug        = each.key
}
`);
    expect(files["main.tf"].match(/netbox_region\.estado\["(?:sp|df)"\]\.id/g)).toHaveLength(4);
    expect(movesIn(files["moved.tf"])).toEqual([
      'netbox_region.sp → netbox_region.estado["sp"]',
      'netbox_region.df → netbox_region.estado["df"]',
    ]);
  });

  test("writes once what is equal, also within objects and nested blocks", async () => {
    const queue = (name, days, rules) => `# About ${name}.
resource "x_queue" "${name}_queue" {
  # Fixed by law.
  region = "eu"
  tags   = { Team = "ops", CostCentre = ${days} }

  retention {
    unit = "days"
    days = ${days} # for ${name}
  }
${rules.map((port) => `\n  rule {\n    port = ${port}\n    mode = "tcp"\n  }\n`).join("")}}
`;
    const files = await after(`${queue("mail", 1, [25, 587])}\n${queue("jobs", 7, [])}`, each("x_queue.*_queue"));
    expect(files["main.tf"]).toBe(`locals {
  queues = {
    # About mail.
    mail_queue = {
      tags_cost_centre = 1
      days             = 1 # for mail
      rule = [
        { port = 25 },
        { port = 587 },
      ]
    }
    # About jobs.
    jobs_queue = {
      tags_cost_centre = 7
      days             = 7 # for jobs
      rule             = []
    }
  }
}

resource "x_queue" "queue" {
  for_each = local.queues

  # Fixed by law.
  region = "eu"
  tags   = { Team = "ops", CostCentre = each.value.tags_cost_centre }

  retention {
    unit = "days"
    days = each.value.days
  }

  dynamic "rule" {
    for_each = each.value.rule

    content {
      port = rule.value.port
      mode = "tcp"
    }
  }
}
`);
  });

  test("calls gives one that lacks an argument the default, and not null", async () => {
    const call = (name, more) => `module "${name}" {\n  source = "./app"\n  name   = "shop-${name}"\n${more}}\n`;
    const files = await after(
      {
        "main.tf": `${call("web", "  size   = 3\n")}\n${call("api", "")}\noutput "id" {\n  value = module.api.id\n}\n`,
        "app/main.tf": `variable "name" {}\nvariable "size" {\n  type = number\n  default = 1\n}\n${block("terraform_data.a", "input = [var.name, var.size]")}output "id" {\n  value = terraform_data.a.id\n}\n`,
      },
      each(["module.web", "module.api"], { name: "app" }),
    );
    expect(squeezed(files["main.tf"])).toContain(
      'web = { size = 3 } api = { size = 1 } } } module "app" { source = "./app" for_each = local.apps name = "shop-${each.key}"',
    );
    expect(files["main.tf"]).toContain('module.app["api"].id');
  });

  test("quotes a key within JSON", async () => {
    const files = await after(
      { "main.tf": block("x_a.one") + block("x_a.two"), "o.tf.json": '{"output":{"o":{"value":"${x_a.one.id}"}}}' },
      each("x_a.*"),
    );
    expect(files["main.tf"]).toContain('for_each = toset(["one", "two"])');
    expect(JSON.parse(files["o.tf.json"]).output.o.value).toBe('${x_a.this["one"].id}');
  });

  test.each([
    ["lifecycle {\nprevent_destroy = true\n}", /differ in `lifecycle`/],
    ["provider = x.west", /differ in `provider`/],
    ['provisioner "local-exec" {\ncommand = "true"\n}', /`provisioner` blocks/],
    ["peer = x_a.one.id", /another of its own block/],
    ["peer = x_b.between.id", /cycle/],
  ])("is refused where one has %j", async (line, reason) => {
    const code = block("x_a.one") + block("x_a.two", line) + block("x_b.between", "peer = x_a.one.id");
    expect(await refusalOf(code, each(["x_a.one", "x_a.two"]))).toMatch(reason);
  });
});

describe("count", () => {
  const INPUTS = `variable "on" {
  default = true
}
variable "sizes" {
  type    = map(number)
  default = { s = 1, l = 9 }
}
locals {
  names  = ["zoe", "al"]
  ports  = [443, 80]
  people = [{ name = "bo", age = 3 }, { name = "al", age = 3 }]
}
`;

  test.each([
    [
      "length(local.names)",
      "local.names[count.index]",
      {},
      "toset(local.names) v = each.key",
      "[for name in local.names : x_a.a[name].id]",
      "zoe",
    ],
    [
      "length(local.names)",
      '"${local.names[count.index]}${count.index}"',
      {},
      '{ for index, name in local.names : name => index } v = "${each.key}${each.value}"',
      "x_a.a[name].id",
      "zoe",
    ],
    [
      "length(local.names)",
      '"u-${element(local.names, count.index)}"',
      { key: "v" },
      '{ for name in local.names : "u-${name}" => name } v = each.key',
      'x_a.a["u-${name}"].id',
      "u-zoe",
    ],
    [
      "length(local.ports)",
      "local.ports[count.index]",
      {},
      "{ for port in local.ports : port => port } v = each.value",
      "x_a.a[port].id",
      "443",
    ],
    [
      "length(local.people)",
      "local.people[count.index].age",
      {},
      "{ for item in local.people : item.name => item } v = each.value.age",
      "x_a.a[item.name].id",
      "bo",
    ],
    [
      "length(var.sizes)",
      "[keys(var.sizes)[count.index], values(var.sizes)[count.index]]",
      {},
      "var.sizes v = [each.key, each.value]",
      "[for key in keys(var.sizes) : x_a.a[key].id]",
      "l",
    ],
    [
      "var.on ? length(local.names) : 0",
      "local.names[count.index]",
      {},
      "toset(var.on ? local.names : []) v = each.key",
      "x_a.a[name].id if var.on]",
      "zoe",
    ],
    [
      "var.on ? 1 : 0",
      '"only"',
      { key: "v" },
      'toset(var.on ? ["only"] : []) v = "only"',
      "values(x_a.a)[*].id",
      "only",
    ],
    [
      "2",
      'format("n%02d", count.index)',
      { key: "v" },
      '{ for index in range(2) : format("n%02d", index) => index } v = each.key',
      'x_a.a[format("n%02d", index)].id',
      "n00",
    ],
  ])("= %s with %s and %j", async (count, value, options, repeated, read, first) => {
    const code = `${INPUTS}${block("x_a.a", `count = ${count}`, `v = ${value}`)}output "o" {\n  value = x_a.a[*].id\n}\n`;
    const files = await after(code, each("x_a.a", options));
    expect(squeezed(files["main.tf"])).toContain(`for_each = ${repeated} }`);
    expect(files["main.tf"]).toContain(read);
    expect(movesIn(files["moved.tf"])[0]).toBe(`x_a.a[0] → x_a.a["${first}"]`);
  });

  const CHAIN =
    INPUTS +
    block("x_a.a", "count = length(local.names)", "v = local.names[count.index]") +
    block("x_b.b", "count = length(x_a.a)", "a = x_a.a[count.index].id", "b = element(x_a.a.*.arn, count.index)");

  test.each([
    ["together", [["x_a.a", "x_b.b"]]],
    ["one by one", ["x_a.a", "x_b.b"]],
    ["in the other order", ["x_b.b", "x_a.a"]],
  ])("of blocks that pick from each other can go %s", async (how, commands) => {
    const files = await after(CHAIN, ...commands.map((addresses) => each(addresses)));
    expect(files["main.tf"]).not.toContain("count");
    if (how !== "in the other order")
      expect(squeezed(files["main.tf"])).toContain(
        "for_each = toset(local.names) a = x_a.a[each.key].id b = x_a.a[each.key].arn",
      );
    expect(movesIn(files["moved.tf"])).toContain('x_b.b[1] → x_b.b["al"]');
  });

  test("keeps the order for a loop, and an index into an input as it is", async () => {
    const code = `variable "names" {\n  default = ["b", "a"]\n}\n${block("x_a.a", "count = length(var.names)")}locals {\n  all   = [for i, one in x_a.a : "\${i}:\${one.id}"]\n  first = x_a.a[0].id\n}\n${block("x_b.b", "all = [local.all, local.first]")}import {\n  to = x_a.a[1]\n  id = "i"\n}\n`;
    const { "main.tf": text } = await after(code, each("x_a.a"));
    expect(text).toContain('[for i, one in var.names : "${i}:${x_a.a[one].id}"]');
    expect(text).toContain("x_a.a[var.names[0]].id");
    expect(text).toContain('to = x_a.a["a"]');
  });

  const users = (declaration = "") =>
    `variable "names" {\n${declaration}\n}\n${block("x_a.a", "count = length(var.names)", "name = var.names[count.index]")}`;
  const DEFAULT = 'default = ["a", "b"]';
  const REMOTE = 'terraform {\n  backend "s3" {}\n}\n';

  test("gives each caller's root its own blocks where their lists differ", async () => {
    const root = (names) => `provider "x" {}\nmodule "m" {\n  source = "../m"\n  names  = ${names}\n}\n`;
    const files = await after(
      { "m/main.tf": users(), "dev/main.tf": root('["a"]'), "prod/main.tf": root('["b"]') },
      each("x_a.a", { dir: "m" }),
    );
    expect(files["m/moved.tf"]).toBeUndefined();
    expect(movesIn(files["dev/moved.tf"] + files["prod/moved.tf"])).toEqual([
      'module.m.x_a.a[0] → module.m.x_a.a["a"]',
      'module.m.x_a.a[0] → module.m.x_a.a["b"]',
    ]);
  });

  test("gives each Terragrunt unit its own", async () => {
    const unit = (names) => `terraform {\n  source = "../m"\n}\ninputs = { names = ${names} }\n`;
    const files = await after(
      {
        "m/main.tf": users("type = list(string)"),
        "dev/terragrunt.hcl": unit('["a"]'),
        "prod/terragrunt.hcl": unit('["b"]'),
      },
      each("x_a.a", { dir: "m" }),
    );
    expect(movesIn(files["dev/moved.tf"] + files["prod/moved.tf"])).toEqual([
      'x_a.a[0] → x_a.a["a"]',
      'x_a.a[0] → x_a.a["b"]',
    ]);
  });

  test("takes a default that --var confirms", async () => {
    const files = await after(
      users(`type = list(string)\n${DEFAULT}`) + REMOTE,
      each("x_a.a", { variables: [{ name: "names", value: '["c"]' }] }),
    );
    expect(movesIn(files["moved.tf"])).toEqual(['x_a.a[0] → x_a.a["c"]']);
  });

  test.each([
    ["repeat", users('default = ["a", "a"]'), /would have the same key/],
    ["are secret", users(`${DEFAULT}\nsensitive = true`), /secret/],
    ["have no value", users(), /var.names, which has no value/],
    ["are unknown until apply", block("x_b.b") + block("x_a.a", "count = length([x_b.b.id])"), /unknown until apply/],
    ["rest on a default that a pipeline may override", users(DEFAULT) + REMOTE, /depend on the default of var.names/],
    [
      "rest on a default that the state contradicts",
      {
        "main.tf": users(DEFAULT),
        "terraform.tfstate": stateOf({ "x_a.a[0]": { name: "x" }, "x_a.a[1]": { name: "y" } }),
      },
      /do not match the state/,
    ],
    [
      "differ between environments",
      { "main.tf": users(), "dev.tfvars": 'names = ["a"]', "prod.tfvars": 'names = ["b", "a"]' },
      /No moved blocks are right/,
    ],
  ])("is refused where keys %s", async (_, files, reason) => {
    expect(await refusalOf(files, each("x_a.a"))).toMatch(reason);
  });
});
