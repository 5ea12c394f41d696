import { describe, expect, test } from "vitest";
import { checked, moved } from "../../support/check.ts";
import { block } from "../../support/project.ts";
import { folderWith } from "../../support/workspace.ts";

const INPUTS = 'variable "names" {}\nvariable "on" {}\n';
const STAGE = 'variable "stage" {}\n';
const queue = (name, text = "jobs", ...lines) =>
  block(`aws_sqs_queue.${name}`, `name = "acme-${text}-\${var.stage}"`, "delay_seconds = 45", ...lines);
const keyed = (...keys) => queue("a", "${each.key}", `for_each = toset(${JSON.stringify(keys)})`);
const call = (name, source, ...lines) => `module "${name}" {\nsource = "${source}"\n${lines.join("\n")}\n}\n`;
const registry = (name, ...lines) => call(name, "acme/sqs/aws", 'name = "acme-jobs-${var.stage}"', ...lines);
const TOPIC = block("aws_sns_topic.t", 'name = "events-${var.stage}"');
const NESTED = call("s", "../nested", "stage = var.stage");
const FORGOTTEN = "removed {\nfrom = aws_sqs_queue.a\nlifecycle { destroy = false }\n}\n";

describe.each([
  ["no keys", 'stage = "dev"'],
  ["an unknown switch", 'count = var.on ? 1 : 0\nstage = "dev"'],
  ["an unknown count", "count = length(var.names)\nstage = var.names[count.index]"],
  ["an unknown for_each", "for_each = var.names\nstage = each.key"],
])("inside a call with %s", (_, lines) => {
  const version = (inside, rest = "") =>
    folderWith({
      "main.tf": INPUTS + call("m", "./child", lines) + rest,
      "child/main.tf": STAGE + inside,
      "nested/main.tf": STAGE + queue("a"),
    });
  const between = (before, after, options = {}) => checked(version(after), { base: version(before), ...options });

  // biome-ignore format: a table
  test.each([
    ["count becomes for_each", queue("a", "${count.index}", "count = 2"), keyed("0", "1"), moved("aws_sqs_queue.a[0]", 'aws_sqs_queue.a["0"]') + moved("aws_sqs_queue.a[1]", 'aws_sqs_queue.a["1"]')],
    ["a resource gains for_each", queue("a"), keyed("jobs"), moved("aws_sqs_queue.a", 'aws_sqs_queue.a["jobs"]')],
    ["a resource loses for_each", keyed("jobs"), queue("a"), moved('aws_sqs_queue.a["jobs"]', "aws_sqs_queue.a")],
    ["a module is extracted", queue("a"), NESTED, moved("aws_sqs_queue.a", "module.s.aws_sqs_queue.a")],
    ["a module is inlined", NESTED, queue("a"), moved("module.s.aws_sqs_queue.a", "aws_sqs_queue.a")],
    ["a resource gives way to a registry module", queue("a"), registry("r"), moved("aws_sqs_queue.a", "module.r.aws_sqs_queue.this[0]")],
    ["a resource is forgotten for a registry module", queue("a"), registry("r"), FORGOTTEN],
    ["a registry module gives way to a resource", registry("r"), queue("a"), moved("module.r.aws_sqs_queue.this[0]", "aws_sqs_queue.a")],
  ])("the check fails until it has its blocks: %s", async (_, before, after, blocks) => {
    expect((await between(before, after)).passed).toBe(false);
    expect(await between(before, after + blocks)).toMatchObject({ passed: true, deleted: [] });
  });

  test.each([
    ["a resource", queue("a") + TOPIC, TOPIC, "module.m.aws_sqs_queue.a"],
    ["a key", keyed("x", "y"), keyed("x"), 'module.m.aws_sqs_queue.a["y"]'],
    ["a registry module", registry("r") + TOPIC, TOPIC, "module.m.module.r"],
  ])("a deletion is listed, and fails only when asked to: %s", async (_, before, after, address) => {
    expect(await between(before, after)).toMatchObject({ passed: true, deleted: [address] });
    expect((await between(before, after, { failOn: "destroy" })).rules).toEqual(["destroy"]);
  });

  test.each([
    ["a guarded resource goes", queue("a", "jobs", "lifecycle { prevent_destroy = true }"), "", "protected-destroy"],
    ["a resource gives way to a registry module", queue("a"), registry("r"), "unevaluated-block"],
    ["a registry module gives way to a resource", registry("r"), queue("a"), "unevaluated-block"],
  ])("the answer that the fix names clears the finding: %s", async (_, before, after, rule) => {
    const { rules, findings } = await between(before, after);
    expect(rules).toEqual([rule]);
    const answers = [{ kind: "destroy", from: findings[0].fix.command.match(/--destroy (\S+)/)[1] }];
    expect((await between(before, after, { answers })).rules).toEqual([]);
  });

  test.each([
    ["a resource is new", TOPIC, TOPIC + queue("a")],
    ["a resource is edited", queue("a"), queue("a", "jobs", "max_message_size = 1024")],
    ["a resource gains count", queue("a"), queue("a", "jobs", "count = 1")],
    ["a key is new", keyed("x"), keyed("x", "y")],
  ])("a bare pass: %s", async (_, before, after) => {
    expect(await between(before, after)).toMatchObject({ passed: true, unchecked: [], deleted: [] });
  });

  test("a resource that leaves the call for the root, or enters it, fails", async () => {
    const [inside, outside] = [version(queue("a") + TOPIC, STAGE), version(TOPIC, STAGE + queue("a"))];
    const variables = [{ name: "stage", value: "dev" }];
    expect((await checked(outside, { base: inside, variables })).passed).toBe(false);
    expect((await checked(inside, { base: outside, variables })).passed).toBe(false);
  });
});
