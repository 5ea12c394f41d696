import { basename } from "node:path";
import { expect, test } from "vitest";
import { placeOf, syntaxOf } from "../../src/config/origin.ts";
import { readModule } from "../../src/config/tree.ts";
import { textOf } from "../../src/hcl/position.ts";
import { diskTree } from "../../src/sources/disk.ts";
import { outcome, project } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

const moduleOf = (files) => readModule(diskTree(folderWith(files)), ".", "terraform");
const conditions = (list) => list.map(({ origin, condition }) => textOf(origin.file, condition));

test("a module keeps every kind of block", () => {
  const module = moduleOf({
    "main.tf": `
      terraform {
        required_version = ">= 1.5"
        required_providers {
          x   = { source = "Acme/Y", version = "~> 2", configuration_aliases = [x.west] }
          old = "1.0"
        }
      }
      variable "v" {
        nullable  = false
        ephemeral = true
        validation { condition = var.v > 0 }
      }
      output "o" {
        value     = var.v
        sensitive = "true"
        precondition { condition = var.v > 1 }
      }
      resource "x_a" "a" {
        lifecycle {
          precondition { condition = var.v > 2 }
          postcondition { condition = self.ok }
        }
      }
      ephemeral "x_e" "e" {}
      check "c" {
        data "x_d" "d" {}
        assert { condition = data.x_d.d.ok }
      }
      import {
        to       = x_a.a
        provider = x.west
      }
      future "f" {}`,
  });
  const [variable, output, resource] = [
    module.variables.get("v"),
    module.outputs.get("o"),
    module.resources.get("x_a.a"),
  ];
  const check = module.checks.get("c");

  expect(module.requiredVersions).toEqual([">= 1.5"]);
  expect(Object.fromEntries(module.requiredProviders)).toMatchObject({
    x: { source: "Acme/Y", version: "~> 2", configurationAliases: ["x.west"] },
    old: { source: undefined, version: "1.0" },
  });
  expect([variable.nullable, variable.ephemeral, output.sensitive]).toEqual([false, true, true]);
  expect(
    [
      variable.validations,
      output.preconditions,
      resource.preconditions,
      resource.postconditions,
      check.asserts,
    ].flatMap(conditions),
  ).toEqual(["var.v > 0", "var.v > 1", "var.v > 2", "self.ok", "data.x_d.d.ok"]);
  expect([...module.ephemerals.keys(), check.data.name, module.imports[0].provider.name]).toEqual([
    "x_e.e",
    "d",
    "x.west",
  ]);
  expect(module.files[0].body.blocks.at(-1).type).toBe("future");
});

test("an overridden argument has its place in the override file", () => {
  const { calls, locals } = moduleOf({
    "main.tf": 'module "m" {\n  source = "./a"\n  n = 1\n}\nlocals {\n  a = 1\n  b = 2\n}\n',
    "override.tf.json": '{\n"module": {"m": {"source": "./b"}},\n"locals": {"b": 3}}',
  });
  const { origin } = calls.get("m");
  const origins = [origin, { ...origin, argument: "n" }, { ...origin, argument: "source" }, locals.get("b").origin];
  const places = origins.map(placeOf).map(({ file, line }) => `${basename(file)}:${line}`);

  expect(places).toEqual(["main.tf:1", "main.tf:3", "override.tf.json:2", "override.tf.json:3"]);
  const local = syntaxOf(locals.get("a").origin);
  expect(textOf(local.file, local)).toBe("a = 1");
});

test("references may have the quotes of Terraform 0.11", () => {
  const { resources } = moduleOf({
    "main.tf": `
      resource "x_a" "a" {
        provider   = "x.west"
        depends_on = ["x_a.b"]
        lifecycle { ignore_changes = ["tags.Name", "size"] }
        provisioner "local-exec" { when = "destroy" }
      }
      resource "x_a" "b" {
        lifecycle { ignore_changes = ["*"] }
      }`,
  });
  const a = resources.get("x_a.a");
  expect(a).toMatchObject({ provider: { name: "x.west" }, provisioners: [{ when: "destroy" }] });
  expect([a.ignoreChanges, resources.get("x_a.b").ignoreChanges]).toEqual([[["tags", "Name"], ["size"]], "all"]);
  expect(textOf(a.origin.file, a.ordering[0])).toBe("x_a.b");
});

test("the arguments of a `_` block are its parent's, whatever their names", async () => {
  const dir = project(
    { "module.m.x_a.old": { count: "jobs" }, "module.m.x_a.other": { count: "mail" } },
    {
      "main.tf": 'module "m" {\n source = "./m"\n _ { name = "jobs" }\n}\n',
      "m/main.tf": 'variable "name" {}\nresource "x_a" "new" {\n _ { count = var.name }\n}\n',
    },
  );
  expect((await outcome(dir)).moves).toEqual({ "module.m.x_a.old": "module.m.x_a.new" });
});

test("nested blocks keep their order, dynamic or not", () => {
  const dynamic = 'dynamic "rule" {\n for_each = []\n content {}\n}';
  const { resources } = moduleOf({ "main.tf": `resource "x_a" "a" {\n${dynamic}\nrule {}\n}` });
  expect(
    resources
      .get("x_a.a")
      .body.blocks.get("rule")
      .map((block) => "dynamic" in block),
  ).toEqual([true, false]);
});

test("a variable file with a block is refused, as Terraform refuses it", async () => {
  const dir = project({}, { "main.tf": 'variable "tags" {}', "terraform.tfvars": "tags { a = 1 }\n" });
  await expect(outcome(dir)).rejects.toThrow(/cannot contain a block/);
});
