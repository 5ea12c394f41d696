import { describe, expect, test } from "vitest";
import { extract, forEach, inline } from "../../src/index.ts";
import { block } from "../support/project.ts";
import { after, codeWith, movesIn, refusalOf } from "../support/refactor.ts";

const extracting = (addresses, options = {}) => [extract, { addresses, module: "m", ...options }];
const inlining = [inline, { address: "module.m" }];
const call = (...lines) => `module "m" {\n  source = "./m"\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const squeezed = (text) => text.replace(/\s+/g, " ");

describe("extract", () => {
  const CODE = `terraform {
  required_version = ">= 1.5"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

variable "zones" {
  description = "Where to run."
  type        = list(string)
  default     = ["a", "b"]
}

resource "aws_vpc" "main" {}

resource "aws_eip" "nat" {
  count = length(var.zones)
}

# One in each zone.
resource "aws_subnet" "private" {
  count = length(var.zones)

  vpc_id = aws_vpc.main.id
  zone   = var.zones[count.index] # by position
  nat    = aws_eip.nat[count.index].id
}

resource "aws_instance" "web" {
  subnet_id = aws_subnet.private[0].id
  blocks    = [for subnet in aws_subnet.private : subnet.cidr_block]
}
`;

  test("passes just what is read, under names that say what it is", async () => {
    const files = await after(CODE, extracting(["aws_subnet.private"]));
    expect(files["main.tf"]).toContain(`module "m" {
  source = "./modules/m"

  zones       = var.zones
  vpc_id      = aws_vpc.main.id
  nat_eip_ids = aws_eip.nat[*].id
}

resource "aws_instance" "web" {
  subnet_id = module.m.private_subnet_ids[0]
  blocks    = [for subnet in module.m.private_subnets : subnet.cidr_block]
}
`);
    expect(squeezed(files["modules/m/variables.tf"])).toBe(
      'variable "zones" { description = "Where to run." type = list(string) } variable "vpc_id" { type = string } variable "nat_eip_ids" { type = list(string) } ',
    );
    expect(files["modules/m/outputs.tf"]).toContain(
      "[for instance in aws_subnet.private : { cidr_block = instance.cidr_block }]",
    );
    expect(files["modules/m/versions.tf"]).toBe(CODE.slice(0, CODE.indexOf("\nvariable")));
    expect(files["modules/m/main.tf"]).toMatch(/^# One in each zone.\n.*var.nat_eip_ids\[count.index\]/s);
  });

  test("is undone by inline", async () => {
    const files = await after(CODE, extracting(["aws_subnet.private"]), inlining);
    expect(Object.keys(files).sort()).toEqual(["main.tf", "moved.tf"]);
    expect(files["main.tf"]).toBe(CODE);
    expect(movesIn(files["moved.tf"])).toEqual(["module.m.aws_subnet.private → aws_subnet.private"]);
  });

  test("keeps a state from before it when keys change inside and the module is inlined", async () => {
    const files = await after(
      CODE,
      extracting(["aws_subnet.private"]),
      [forEach, { addresses: ["aws_subnet.private"], dir: "modules/m" }],
      inlining,
    );
    expect(movesIn(files["moved.tf"])).toContain('aws_subnet.private[0] → aws_subnet.private["a"]');
  });

  test("keeps paths, the source of a call, an import and a data source's wait", async () => {
    const code = `${block("x_file.a", 'name = "a"')}data "x_file" "a" {\n  name = x_file.a.name\n}\n${block("x_b.b", 'path = "${path.module}/b"', 'provisioner "local-exec" {\nwhen = destroy\ncommand = "${path.module}/down"\n}')}module "inner" {\n  source = "./inner"\n}\nimport {\n  to = x_b.b\n  id = "b"\n}\n`;
    const files = await after(
      { "main.tf": code, "inner/main.tf": block("x_c.c") },
      extracting(["data.x_file.a", "x_b.b", "module.inner"], { source: "parts/m" }),
    );
    expect(squeezed(files["main.tf"])).toContain("base_path = path.module } import { to = module.m.x_b.b");
    for (const text of [
      "depends_on = [var.a_file_name]",
      '"${var.base_path}/b"',
      '"${path.root}/down"',
      'source = "../../inner"',
    ])
      expect(files["parts/m/main.tf"]).toContain(text);
  });

  test("takes an override along", async () => {
    const files = await after(
      { "main.tf": block("x_a.a", "v = 1") + block("x_b.b"), "override.tf": block("x_a.a", "v = x_b.b.id") },
      extracting(["x_a.a"]),
    );
    expect(files["override.tf"]).toBeUndefined();
    expect(files["modules/m/override.tf"]).toContain("v = var.b_id");
  });

  test("is refused across a replace_triggered_by, and into a module's folder", async () => {
    const code = block("x_a.a") + block("x_b.b", "lifecycle {\nreplace_triggered_by = [x_a.a]\n}");
    for (const address of ["x_a.a", "x_b.b"])
      expect(await refusalOf(code, extracting([address]))).toMatch(/cannot reach into another module/);
    expect(await refusalOf({ "main.tf": code, "modules/m/a.tf": "" }, extracting(["x_a.a", "x_b.b"]))).toMatch(
      /already contains a module/,
    );
  });
});

describe("inline", () => {
  test.each([
    ["x_a", "map(string)", "{ a = 1 }", '{ a = "1" }'],
    ["x_a", "list(string)", "x_b.b.names", "x_b.b.names"],
    ["x_a", "set(string)", '["b", "a"]', 'toset(["b", "a"])'],
    ["x_a", "object({ a = optional(number, 1) })", "{}", "{ a = 1 }"],
    ["terraform_data", "string", "x_b.b.port", "tostring(x_b.b.port)"],
    ["terraform_data", "list(string)", "[]", 'true ? [] : tolist([""])'],
    [
      "terraform_data",
      "map(object({ a = optional(number, 1) }))",
      "local.given",
      "tomap({ for key, value in local.given : key => { a = try(value.a, 1) } })",
    ],
  ])("gives %s a %s of %s as %s", async (type, constraint, given, written) => {
    const files = await after(
      {
        "main.tf": `locals {\n  given = { x = {}, y = { a = 2 } }\n}\n${block("x_b.b")}${call(`v = ${given}`)}`,
        "m/main.tf": `variable "v" {\n  type = ${constraint}\n}\n${block(`${type}.a`, "input = var.v")}`,
      },
      inlining,
    );
    expect(squeezed(files["main.tf"])).toContain(`input = ${written} }`);
  });

  test("prefixes a clash, carries the history, and keeps providers, paths and order", async () => {
    const files = await after(
      {
        "main.tf": `provider "x" {\n  alias = "west"\n}\n\n${block("x_a.this")}\n${call("providers = { x = x.west }", "depends_on = [x_a.this]")}\n${block("x_c.c", "depends_on = [module.m]")}`,
        "m/main.tf": `${block("x_a.this", 'text = file("${path.module}/a.txt")', 'path = "${path.module}/a.txt"')}${block("x_b.b", "a = x_a.this.id")}# Since 2.0.\nmoved {\n  from = x_a.old\n  to   = x_a.this\n}\n`,
        "m/a.txt": "",
      },
      inlining,
    );
    expect(squeezed(files["main.tf"])).toContain(
      '"m_this" { provider = x.west text = file("${path.module}/m/a.txt") path = "m/a.txt" depends_on = [x_a.this] }',
    );
    expect(squeezed(files["main.tf"])).toContain('a = x_a.m_this.id } resource "x_c" "c" { depends_on = [x_b.b]');
    expect(files["moved.tf"]).toContain("# Since 2.0.");
    expect(movesIn(files["moved.tf"])).toEqual([
      "module.m.x_a.old → module.m.x_a.this",
      "module.m.x_a.this → x_a.m_this",
      "module.m.x_b.b → x_b.b",
    ]);
    expect(Object.keys(files).sort()).toEqual(["m/a.txt", "main.tf", "moved.tf"]);
  });

  const CHILD = `variable "name" {\n  validation {\n    condition = var.name != ""\n  }\n}\n${block("x_a.a", "name = var.name")}output "id" {\n  value = x_a.a.id\n}\n`;

  test("gives a call's repetition to its blocks", async () => {
    const output = 'output "o" {\n  value = { for name, one in module.m : name => one.id }\n}\n';
    const files = await after(
      { "main.tf": call('for_each = toset(["k"])', "name = each.key") + output, "m/main.tf": CHILD },
      inlining,
    );
    expect(squeezed(files["main.tf"])).toBe(
      'resource "x_a" "a" { for_each = toset(["k"]) name = each.key } output "o" { value = { for name, one in x_a.a : name => one.id } } ',
    );
    expect(movesIn(files["moved.tf"])).toEqual(['module.m["k"].x_a.a → x_a.a["k"]']);
  });

  test("moves the instance of a switch whatever its input", async () => {
    const files = await after(
      { "main.tf": `variable "on" {}\n${call("count = var.on ? 1 : 0", 'name = "n"')}`, "m/main.tf": CHILD },
      inlining,
    );
    expect(movesIn(files["moved.tf"])).toEqual(["module.m[0].x_a.a → x_a.a[0]"]);
  });

  test("says which validations go, and leaves a folder that has another caller", async () => {
    const dir = codeWith({
      "main.tf": call('name = "a"') + call('name = "b"').replace('"m"', '"n"'),
      "m/main.tf": CHILD,
    });
    const { warnings, rewrites } = await inline({ dir, address: "module.m" });
    expect(warnings).toMatchObject([{ summary: "This validation of var.name is dropped.", place: { line: 2 } }]);
    expect(rewrites.filter(({ deletes }) => deletes)).toEqual([]);
  });

  test.each([
    ["a repeated block in a repeated call", call("count = 2"), block("x_a.a", "count = 2"), /keys cannot be combined/],
    ["a provider of its own", call(), 'provider "x" {\n  region = "r"\n}\n', /provider block of its own/],
    ["a source that is not local", 'module "m" {\n  source = "a/b/c"\n}\n', "", /not a local path/],
  ])("is refused for %s", async (_, main, child, reason) => {
    expect(await refusalOf({ "main.tf": main, "m/main.tf": child }, inlining)).toMatch(reason);
  });
});
