import { describe, expect, test } from "vitest";
import { checked, moved } from "../../support/check.ts";
import { block } from "../../support/project.ts";
import { folderWith } from "../../support/workspace.ts";

const DEFAULTS = 'variable "names" { default = [] }\nvariable "on" { default = false }\n';
const SWITCH = "count = var.on ? 1 : 0";
const queue = (name, text, ...lines) => block(`aws_sqs_queue.${name}`, `name = "acme-${text}"`, ...lines);
const switched = queue("a", "jobs", SWITCH);
const counted = (name) => queue(name, "${var.names[count.index]}", "count = length(var.names)");
const keyed = (name, keys = "toset(var.names)") => queue(name, "${each.value}", `for_each = ${keys}`);
const byLocal = (key) =>
  `locals { queues = { for name in var.names : ${key} => name } }\n${keyed("a", "local.queues")}`;
const registry = `module "r" {\nsource = "acme/sqs/aws"\n${SWITCH}\nname = "acme-jobs"\n}\n`;
const inside = (text) => ({ "main.tf": `${DEFAULTS}module "m" {\nsource = "./m"\n${SWITCH}\n}\n`, "m/main.tf": text });
const nullInput = (line) => ({
  "main.tf": `${DEFAULTS}variable "name" { default = null }\nmodule "m" {\nsource = "./m"\n${SWITCH}\nname = var.name\n}\n`,
  "m/main.tf": `variable "name" { nullable = false }\n${queue("a", "${var.name}", 'count = var.name == "" ? 0 : 1', line)}`,
});

const version = (given, files) =>
  folderWith({ ...(typeof given === "string" ? { "main.tf": DEFAULTS + given } : given), ...files });
const between = (before, after, { files, ...options } = {}) =>
  checked(version(after, files), { base: version(before, files), ...options });

// biome-ignore format: a table
describe.each([
  ["count becomes for_each", counted("a"), keyed("a")],
  ["count becomes for_each in a block that is renamed", counted("a"), keyed("b")],
  ["a local computes other keys", byLocal("name"), byLocal("lower(name)")],
  ["a resource gives way to a registry module", switched, registry],
  ["a registry module gives way to a resource", registry, switched],
  ["two resources of a module change places", inside(queue("a", "jobs") + queue("b", "mail")), inside(queue("b", "jobs") + queue("a", "mail"))],
])("behind a default that turns it off, %s", (_, before, after) => {
  test("fails", async () => {
    const { rules, findings } = await between(before, after);
    expect([...new Set(rules)]).toEqual(["unevaluated-block"]);
    expect(findings[0].message).toContain("A default turns it off");
  });

  test("passes where a variable file turns it off", async () => {
    const files = { "terraform.tfvars": "names = []\non = false\n" };
    expect(await between(before, after, { files })).toMatchObject({ passed: true, unchecked: [] });
  });
});

// biome-ignore format: a table
test.each([
  ["a resource goes", switched, ""],
  ["a registry module goes", registry, ""],
  ["keys are added", keyed("a"), keyed("a", 'toset(concat(var.names, ["x"]))')],
  ["a condition is stricter", switched, queue("a", "jobs", "count = var.on && length(var.names) > 0 ? 1 : 0")],
  ["a module's resource is edited", inside(queue("a", "jobs")), inside(queue("a", "jobs", "delay_seconds = 5"))],
  ["a module is edited whose required input is null by default", nullInput(""), nullInput("delay_seconds = 5")],
  ["count becomes for_each, with a block", counted("a"), keyed("a") + moved("aws_sqs_queue.a[0]", 'aws_sqs_queue.a["x"]')],
  ["a resource moves into a registry module, with its block", switched, registry + moved("aws_sqs_queue.a[0]", "module.r[0].aws_sqs_queue.this[0]")],
])("behind a default that turns it off, nothing is found if %s", async (_, before, after) => {
  expect(await between(before, after, { failOn: "destroy" })).toMatchObject({ passed: true, deleted: [] });
});

describe("behind a default that turns it off, a block with prevent_destroy", () => {
  const guarded = (name) => queue(name, "jobs", SWITCH, "lifecycle { prevent_destroy = true }");

  test.each([
    ["is not deleted unnoticed", guarded("a"), "", ["protected-destroy"]],
    ["is not deleted with its call", inside(guarded("a")), "", ["protected-destroy"]],
    ["is not deleted from its module", inside(guarded("a")), inside(""), ["protected-destroy"]],
    ["needs only its move when it is renamed", guarded("a"), guarded("b"), ["missing-move"]],
    ["can be moved", guarded("a"), guarded("b") + moved("aws_sqs_queue.a", "aws_sqs_queue.b"), []],
    ["can be removed", guarded("a"), "removed { from = aws_sqs_queue.a }", []],
  ])("%s", async (_, before, after, rules) => {
    expect((await between(before, after)).rules).toEqual(rules);
  });

  test("is let go by an answer", async () => {
    const answers = [{ kind: "destroy", from: "aws_sqs_queue.a" }];
    expect((await between(guarded("a"), "", { answers })).rules).toEqual([]);
  });
});

test("an answer lets go of what a default turns off", async () => {
  const answers = [{ kind: "destroy", from: "aws_sqs_queue.a" }];
  expect((await between(switched, registry, { answers })).rules).toEqual([]);
});

test("a deployment that has the block turned on speaks for one that leaves it at its default", async () => {
  const environments = {
    dev: { workspace: "dev", varFiles: ["dev.tfvars"] },
    prod: { workspace: "prod", varFiles: ["prod.tfvars"] },
  };
  const files = {
    "dev.tfvars": "on = true\n",
    "prod.tfvars": 'on = true\nnames = ["jobs"]\n',
    ".tfmoved.json": JSON.stringify({ version: 1, environments }),
  };
  const { rules, deployments } = await between(byLocal("name"), byLocal("lower(name)"), { files });
  expect([rules, deployments.length]).toEqual([[], 2]);
});
