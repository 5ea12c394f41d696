import { mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { RULES } from "../../../src/model/check.ts";
import { change, checked, moved, SCHEMA } from "../../support/check.ts";
import { GIT_ENVIRONMENT, git } from "../../support/git.ts";
import { block, outcome, project, run, stateOf, tfmoved } from "../../support/project.ts";
import { folderWith, writeFiles } from "../../support/workspace.ts";

const bucket = (name, text = "acme-logs", ...lines) => block(`aws_s3_bucket.${name}`, `bucket = "${text}"`, ...lines);
const stored = (text = "acme-logs") => ({ id: text, bucket: text });
const GUARD = "lifecycle { prevent_destroy = true }";
const removed = (from, destroy) => `removed {\nfrom = ${from}\nlifecycle { destroy = ${destroy} }\n}\n`;
const sinceBase = (before, after, options = {}) => checked(change(before, after), { base: "HEAD~1", ...options });
const TWINS = [{ "random_pet.a": {}, "random_pet.b": {} }, block("random_pet.x") + block("random_pet.y")] as const;

describe("findings against a state", () => {
  test("a missing move has its line and a block that mends it", async () => {
    const dir = project({ "aws_s3_bucket.a": stored() }, `\n\n${bucket("b")}`);
    const { findings, passed } = await checked(dir);
    const text = moved("aws_s3_bucket.a", "aws_s3_bucket.b");
    expect(passed).toBe(false);
    expect(findings).toMatchObject([
      {
        rule: "missing-move",
        place: { file: "main.tf", line: 3 },
        addresses: ["aws_s3_bucket.a"],
        fix: { blocks: { file: "moved.tf", text }, command: "tfmoved suggest --write" },
      },
    ]);
    writeFiles(dir, { "moved.tf": text });
    expect((await checked(dir)).passed).toBe(true);
  });

  test.each([
    ["one block", "b", "count = 500", "count.index", 1],
    ["a block each", "a", 'for_each = { for i in range(500) : "k${i}" => i }', "each.value", 500],
  ])("500 moves that take %s are one finding, and a short one", async (_, name, repetition, index, blocks) => {
    const objects = Array.from({ length: 500 }, (_, key) => [`aws_s3_bucket.a[${key}]`, stored(`acme-${key}`)]);
    const dir = project(Object.fromEntries(objects), bucket(name, `acme-\${${index}}`, repetition));
    const { findings } = await checked(dir);
    expect(findings.map(({ addresses }) => addresses.length)).toEqual([500]);
    expect(findings[0].fix.blocks.text.match(/moved/g)).toHaveLength(blocks);
    expect(tfmoved(dir, ["check"]).stdout.split("\n").length).toBeLessThan(70);
  });

  test("every refused block is reported, and hides no other finding", async () => {
    const dir = project(
      { "aws_s3_bucket.a": stored(), "aws_s3_bucket.kept": stored("acme-kept") },
      {
        "main.tf": bucket("b") + bucket("kept", "acme-kept"),
        "old.tf": [
          ["a_b.p", "a_b.q"],
          ["a_b.q", "a_b.p"],
          ["aws_s3_bucket.kept", "aws_s3_bucket.c"],
          ["a_b.r", "a_b.r"],
        ]
          .map(([from, to]) => moved(from, to))
          .join(""),
      },
    );
    expect((await checked(dir)).found).toEqual([
      "missing-move main.tf:1",
      ...[1, 5, 9, 13].map((line) => `refused-block old.tf:${line}`),
    ]);
  });

  test.each([
    ["its object", stored(), { blocks: ["aws_s3_bucket.lgos -> aws_s3_bucket.logs"], warnings: [] }],
    ["a likely name", stored("acme-other"), { blocks: [], warnings: [{ place: { line: 7 } }] }],
  ])("a mistyped destination gets the nearest right address, by %s", async (_, attributes, suggested) => {
    const main = bucket("archive", "acme-archive") + bucket("logs") + moved("aws_s3_bucket.a", "aws_s3_bucket.lgos");
    const dir = project({ "aws_s3_bucket.a": attributes }, main);
    const { found, findings, warnings, deleted } = await checked(dir);
    expect(found).toEqual(["destructive-block main.tf:7"]);
    expect(findings[0].message).toMatch(/closest valid address is aws_s3_bucket\.logs\.$/);
    expect([warnings, deleted]).toEqual([[], []]);
    expect(await outcome(dir)).toMatchObject(suggested);
  });

  describe("crossed blocks", () => {
    const crossed = moved("random_id.a", "random_id.y") + moved("random_id.b", "random_id.x");
    const ids = block("random_id.x", "byte_length = 8") + block("random_id.y", "byte_length = 8");
    const twins = {
      "random_id.a": { byte_length: 8, hex: "0a1b2c3d4e5f6071" },
      "random_id.b": { byte_length: 8, hex: "99887766554433aa" },
    };

    test("between twins are found by what their consumers hold, and suggest warns of them", async () => {
      const users = bucket("one", "one-${random_id.x.hex}") + bucket("two", "two-${random_id.y.hex}");
      const objects = {
        ...twins,
        "aws_s3_bucket.one": stored("one-0a1b2c3d4e5f6071"),
        "aws_s3_bucket.two": stored("two-99887766554433aa"),
      };
      const dir = project(objects, { "main.tf": ids + users, "moved.tf": crossed });
      const { found, findings } = await checked(dir);
      expect(found).toEqual(["contradicted-block moved.tf:1", "contradicted-block moved.tf:5"]);
      expect(findings[0].fix.blocks.text).toBe(moved("random_id.a", "random_id.x"));
      expect((await outcome(dir)).warnings.map(({ summary }) => summary)).toEqual(
        findings.map(({ message }) => message),
      );
    });

    test("between twins that nothing tells apart are the user's to choose", async () => {
      expect((await checked(project(twins, ids + crossed))).found).toEqual([]);
    });

    test("give way to an answer", async () => {
      const main = bucket("b", "acme-new") + bucket("c") + moved("aws_s3_bucket.a", "aws_s3_bucket.b");
      const dir = project({ "aws_s3_bucket.a": stored() }, main);
      expect((await checked(dir)).rules).toEqual(["contradicted-block"]);
      tfmoved(dir, ["suggest", "--not-move", "aws_s3_bucket.a=aws_s3_bucket.c", "--write"]);
      expect((await checked(dir)).rules).toEqual([]);
    });
  });

  test("the command of a question's fix settles it", async () => {
    const dir = project(...TWINS);
    const { rules, findings } = await checked(dir);
    expect(new Set(rules)).toEqual(new Set(["open-question"]));
    expect(tfmoved(dir, findings[0].fix.command.split(" ").slice(1)).status).toBe(0);
    expect((await checked(dir)).found).toEqual([]);
  });

  test("a removed block or a saved answer settles a question, also under --fail-on destroy", async () => {
    const dir = project(TWINS[0], TWINS[1] + removed("random_pet.a", true));
    expect((await checked(dir)).findings.map(({ addresses }) => addresses)).toEqual([["random_pet.b"]]);
    tfmoved(dir, ["suggest", "--destroy", "random_pet.b", "--write"]);
    const { found, deleted } = await checked(dir, { failOn: "destroy" });
    expect([found, deleted]).toEqual([[], ["random_pet.a", "random_pet.b"]]);
  });

  test("a plain deletion is listed, and fails only when asked to", async () => {
    const dir = project({ "aws_s3_bucket.a": stored() }, "");
    expect(await checked(dir)).toMatchObject({ passed: true, deleted: ["aws_s3_bucket.a"] });
    expect(await checked(dir, { failOn: "destroy" })).toMatchObject({ found: ["destroy main.tf:1"], deleted: [] });
  });

  test("environments that lack the same block have one finding, and each its own", async () => {
    const dir = folderWith({
      "main.tf": bucket("b"),
      "dev.tfstate": stateOf({ "aws_s3_bucket.a": stored() }),
      "prod.tfstate": stateOf({ "aws_s3_bucket.a": stored(), "aws_iam_user.old": { id: "old", name: "old" } }),
    });
    const { findings } = await checked(dir, {
      state: ["dev", "prod"].map((name) => join(dir, `${name}.tfstate`)),
      failOn: "destroy",
    });
    expect(findings.map(({ rule, environment }) => [rule, environment])).toEqual([
      ["missing-move", undefined],
      ["destroy", "prod"],
    ]);
  });

  test("an unknown block is a finding only if it is empty and an object has left its address", async () => {
    const main = `variable "names" {}\n${bucket("b", "${each.key}", "for_each = var.names")}`;
    const left = { "aws_s3_bucket.a": stored() };
    expect((await checked(project(left, main))).found).toEqual(["unevaluated-block main.tf:2"]);
    expect((await checked(project({}, main))).found).toEqual([]);
    expect(await checked(project({ ...left, 'aws_s3_bucket.b["x"]': stored("x") }, main))).toMatchObject({
      found: [],
      deleted: ["aws_s3_bucket.a"],
    });
  });
});

const LACKING = 'module "m" { source = "./m" }\n';
const REQUIRED = 'variable "names" {}\nvariable "on" {}\n';
const SET = 'variable "names" { type = set(string) }\n';
const each = (name, keys = "var.names", ...lines) => bucket(name, "acme-${each.key}", `for_each = ${keys}`, ...lines);
const registry = (name, ...lines) => `module "${name}" {\nsource = "acme/vpc/aws"\n${lines.join("\n")}\n}\n`;
const local = (name, source, ...lines) => `module "${name}" {\nsource = "./${source}"\n${lines.join("\n")}\n}\n`;
const counted = (name, count) => bucket(name, "acme-${count.index}", `count = ${count}`);
const measured = (list) => REQUIRED + counted("a", `length(${list})`);
const indexed = (list) => REQUIRED + each("a", `{ for at, item in ${list} : at => item }`);
const grid = (outer, inner, size = 1) =>
  `flatten([for a in ${outer} : [for b in ${inner} : { name = "\${a}\${b}", size = ${size} }]])`;
const toggled = (name, value) =>
  `variable "on" { default = ${value} }\n${bucket(name, "acme-logs", "count = var.on ? 1 : 0")}`;
const user = (name, text, path) => block(`aws_iam_user.${name}`, `name = "${text}"`, `path = "${path}"`);
const HISTORY = moved("aws_s3_bucket.older", "aws_s3_bucket.old") + moved("aws_s3_bucket.old", "aws_s3_bucket.a");
const staged = (size, key = "y") =>
  `${REQUIRED}locals { stages = { dev = { size = "${size}", buckets = { x = 1 } }, prod = { size = "large", buckets = { ${key} = 1 } } } }\n${each("a", "local.stages[var.on].buckets")}`;
const CHAIN = `${REQUIRED}locals {\n${Array.from({ length: 5000 }, (_, at) => `l${at} = ${at ? `local.l${at - 1}` : "var.names"}\n`).join("")}}\n${each("a", "local.l4999")}`;
const CHILD = { "child/main.tf": bucket("s") + moved("aws_s3_bucket.r", "aws_s3_bucket.s") };

// biome-ignore format: a table
test.each([
  ["count is reduced", counted("a", 3), counted("a", 1)],
  ["a toggle is switched off", toggled("a", true), toggled("a", false)],
  ["a key goes", each("a", "{ x = 1, y = 2 }"), each("a", "{ x = 1 }")],
  ["one resource goes, and an unrelated one of its type comes", user("alice", "alice", "/staff/"), user("deploy", "ci-deployer", "/robots/")],
  ["a resource goes, and its old blocks stay", bucket("a") + HISTORY, HISTORY],
  ["a block's destination has count = 0 here", toggled("a", true), toggled("b", false) + moved("aws_s3_bucket.a[0]", "aws_s3_bucket.b[0]")],
  ["a block's destination is a key of another environment", each("a", "{ x = 1, y = 2 }"), `variable "keys" { default = { x = 1 } }\n${each("b", "var.keys")}${["x", "y"].map((key) => moved(`aws_s3_bucket.a["${key}"]`, `aws_s3_bucket.b["${key}"]`)).join("")}`],
  ["a whole move carries an instance that goes", counted("a", 3), counted("b", 2) + moved("aws_s3_bucket.a", "aws_s3_bucket.b")],
  ["a module's block acts in an instance that goes", { "main.tf": local("m", "child", "count = 2"), "child/main.tf": bucket("r") }, { "main.tf": local("m", "child", "count = 1"), ...CHILD }],
  ["a moved object is edited", bucket("a"), bucket("b", "acme-journal") + moved("aws_s3_bucket.a", "aws_s3_bucket.b")],
  ["a resource goes beside an untouched registry module", registry("vpc") + bucket("a"), registry("vpc")],
  ["a resource goes beside one of its type with unknown keys", REQUIRED + each("b") + bucket("a"), REQUIRED + each("b")],
  ["a block with unknown keys is edited", REQUIRED + each("a"), REQUIRED + each("a", "var.names", "force_destroy = true")],
  ["a switched resource goes, and an unrelated one of its type comes", REQUIRED + user("alice", "alice", "/staff/").replace("{", "{\ncount = var.on ? 1 : 0"), REQUIRED + user("deploy", "ci-deployer", "/robots/").replace("{", "{\ncount = var.on ? 1 : 0")],
  ["a block with unknown keys is new", REQUIRED, REQUIRED + each("a")],
  ["a block with unknown keys goes", REQUIRED + each("a"), REQUIRED],
  ["a block with unknown keys is renamed, with its block", REQUIRED + each("a"), REQUIRED + each("b") + moved("aws_s3_bucket.a", "aws_s3_bucket.b")],
  ["count becomes an unknown for_each, with its blocks", REQUIRED + counted("a", 1), REQUIRED + each("a") + moved("aws_s3_bucket.a[0]", 'aws_s3_bucket.a["x"]')],
  ["a resource gets an unknown switch", REQUIRED + bucket("a"), REQUIRED + bucket("a", "acme-logs", "count = var.on ? 1 : 0")],
  ["an unknown count grows", REQUIRED + counted("a", "var.on"), REQUIRED + counted("a", "var.on + 1")],
  ["a registry module is new", "", registry("vpc")],
  ["a registry module gives way to another", registry("vpc"), registry("dns").replace("acme/vpc", "acme/dns")],
  ["a registry module gains an instance", registry("vpc", "for_each = { a = 1 }", "n = each.value"), registry("vpc", "for_each = { a = 1, b = 2 }", "n = each.value")],
  ["a registry module is renamed, with its block", registry("a"), registry("b") + moved("module.a", "module.b")],
  ["a registry module reads a resource that is renamed", bucket("a") + registry("vpc", "b = aws_s3_bucket.a.id"), bucket("b") + registry("vpc", "b = aws_s3_bucket.b.id") + moved("aws_s3_bucket.a", "aws_s3_bucket.b")],
  ["a registry module's text, tags and list are edited", registry("vpc", 'v = "1.29"', "tags = { a = 1 }", 'zones = ["a", "b"]'), registry("vpc", 'v = "1.30"', "tags = { a = 2, b = 1 }", 'zones = ["a", "x", "c"]', 'name = "n"')],
  ["a local and a variable that a registry module reads are renamed", `variable "a" {}\nlocals { x = var.a }\n${registry("vpc", "n = local.x")}`, `variable "b" {}\nlocals { y = var.b }\n${registry("vpc", "n = local.y")}`],
  ["the variable behind unknown keys is renamed", REQUIRED + each("a"), REQUIRED.replace("names", "teams") + each("a", "var.teams")],
  ["unknown keys are filtered and extended", REQUIRED + each("a"), REQUIRED + each("a", "merge({ for k, v in var.names : k => v if v.on }, { x = 1 })")],
  ["an unknown list that gives the keys is extended", REQUIRED + each("a", "toset(var.names)"), REQUIRED + each("a", 'toset(concat(var.names, ["x"]))')],
  ["an unknown list that gives the keys is filtered", REQUIRED + each("a", "toset(var.names)"), REQUIRED + each("a", 'setsubtract(var.names, ["x"])')],
  ["an unknown list is keyed by its elements in a loop", REQUIRED + each("a", "toset(var.names)"), REQUIRED + each("a", "{ for name in var.names : name => 1 }")],
  ["an unknown set is extended", SET + each("a"), SET + each("a", 'setunion(var.names, ["x"])')],
  ["an input of any type is made a set", REQUIRED + each("a"), REQUIRED + each("a", "toset(var.names)")],
  ["a list whose indices are the keys grows at its end", indexed('concat(var.names, ["x"])'), indexed('concat(var.names, ["x", "y"])')],
  ["the elements of a list whose indices are the keys are edited", indexed(grid("var.names", "var.on")), indexed(grid("var.names", "var.on", 2))],
  ["the elements of a flattened list that is counted are edited", measured(grid("var.names", "var.on")), measured(grid("var.names", "var.on", 2))],
  ["unknown keys come through 5,000 locals", CHAIN, CHAIN + bucket("b")],
  ["a key is added behind an unknown switch", REQUIRED + each("a", 'var.on ? toset(["y"]) : []'), REQUIRED + each("a", 'var.on ? toset(["x", "y"]) : []')],
  ["a setting is edited in a table that unknown keys come from", staged("small"), staged("large")],
  ["a module is read from what init downloads", REQUIRED + local("m", ".terraform/modules/all/net"), REQUIRED + local("m", ".terraform/modules/all/net") + bucket("a")],
  ["a guarded resource goes with a removed block", bucket("a", "acme-logs", GUARD), removed("aws_s3_bucket.a", true)],
  ["a guarded resource is forgotten", bucket("a", "acme-logs", GUARD), removed("aws_s3_bucket.a", false)],
])("no finding when %s", async (_, before, after) => {
  const files = (given) => folderWith(typeof given === "string" ? { "main.tf": given } : given);
  expect((await checked(files(after), { base: files(before) })).findings).toEqual([]);
});

describe("findings against a base", () => {
  const yaml = registry("vpc", 'zones = yamldecode(file("${path.module}/zones.yaml"))');
  const keyed = (text) =>
    `${REQUIRED}locals { keys = { for name in var.names : ${text} => name } }\n${each("a", "local.keys")}`;

  // biome-ignore format: a table
  test.each([
    ["other keys, through a local", keyed("name"), keyed("lower(name)")],
    ["other keys, in a block that is renamed", REQUIRED + each("a"), REQUIRED + each("b", "{ for name in var.names : lower(name) => name }") + moved("aws_s3_bucket.a", "aws_s3_bucket.b")],
    ["count becomes an unknown for_each", REQUIRED + counted("a", 2), REQUIRED + each("a")],
    ["an unknown count becomes for_each", REQUIRED + counted("a", "length(var.names)"), REQUIRED + each("a")],
    ["the indices of an unknown list give way to its elements", REQUIRED + each("a", "{ for at, name in var.names : at => name }"), REQUIRED + each("a", "toset(var.names)")],
    ["a list whose indices are the keys grows at its start", indexed('concat(var.names, ["x"])'), indexed('concat(["y"], var.names, ["x"])')],
    ["the loops of a list whose indices are the keys change places", indexed(grid("var.names", "var.on")), indexed(grid("var.on", "var.names"))],
    ["the loops of a counted list change places", measured(grid("var.names", "var.on")), measured(grid("var.on", "var.names"))],
    ["a counted list goes through a set", measured("var.names"), measured("tolist(toset(var.names))")],
    ["a counted list goes through a map", measured("var.names"), measured("keys({ for name in var.names : name => 1 })")],
    ["unknown keys become known ones", REQUIRED + each("a"), REQUIRED + each("a", "{ x = 1 }")],
    ["a resource may have gone into a new unknown block", REQUIRED + bucket("a"), REQUIRED + each("b")],
    ["a resource may have gone into a new registry module", bucket("a"), registry("vpc")],
    ["a key is renamed behind an unknown switch", REQUIRED + each("a", 'var.on ? toset(["y"]) : []'), REQUIRED + each("a", 'var.on ? toset(["x"]) : []')],
    ["a key is renamed in a table that an input picks from", staged("small"), staged("small", "z")],
    ["another variable gives the keys", REQUIRED + each("a"), REQUIRED + each("a", "var.on")],
    ["a registry module's map has a key renamed", registry("vpc", "g = { a = { n = 1 } }"), registry("vpc", "g = { b = { n = 1 } }")],
    ["a resource may have gone into a registry module's new version", bucket("a") + registry("vpc", 'version = "1.0.0"'), registry("vpc", 'version = "2.0.0"')],
    ["a registry module goes, and a resource has one of its values", registry("vpc", 'name = "acme-logs"'), bucket("a")],
    ["a call has another module for its source", registry("a"), registry("a").replace("acme/vpc", "acme/network")],
    ["a local module gives way to a namesake with other inputs", { "main.tf": local("m", "vpc", "on = 1"), "vpc/main.tf": `variable "on" {}\n${bucket("a")}` }, registry("m", "cidr = 1").replace("acme/m", "acme/vpc")],
    ["a registry module goes, and another's new version gets one of its values", registry("dns", 'topic = "build-events"') + registry("vpc", 'version = "1.0.0"'), registry("vpc", 'version = "2.0.0"', 'topic = "build-events"')],
    ["a registry module goes, and a resource has its name", registry("logs"), bucket("logs")],
    ["a registry module goes, and a resource of its kind comes", registry("net"), block("aws_vpc.a")],
    ["a registry module goes, and its reader reads a new resource", `${registry("vpc")}output "id" { value = module.vpc.id }`, `${bucket("a")}output "id" { value = aws_s3_bucket.a.id }`],
    ["a registry module gives way to a part of its package", registry("vpc"), registry("net").replace("/aws", "/aws//modules/inner")],
    ["other keys, inside a module whose count is unknown", { "main.tf": REQUIRED + local("m", "child", "count = var.on", "names = var.names", "on = 1"), "child/main.tf": keyed("name") }, { "child/main.tf": keyed("lower(name)") }],
    ["a rename with an edit, inside a module whose count is unknown", { "main.tf": REQUIRED + local("m", "child", "count = var.on"), "child/main.tf": bucket("logs") }, { "child/main.tf": bucket("all_logs", "acme-all-logs") }],
  ])("an unevaluated block: %s", async (_, before, after) => {
    expect((await sinceBase(before, after)).rules).toEqual(["unevaluated-block"]);
  });

  test("a call that may merge into another version of it can be let go", async () => {
    const twin = (name, version, count) =>
      registry(name, `version = "${version}"`, 'name = "acme-door"', count).replace(/acme\/\w+/, "acme/door");
    const before =
      REQUIRED + twin("old", "1.0.0", "count = var.on ? 0 : 1") + twin("door", "2.0.0", "count = var.on ? 1 : 0");
    const after = REQUIRED + twin("door", "2.0.0", "") + moved("module.door[0]", "module.door");
    const base = folderWith({ "main.tf": before });
    const rules = async (answers) => (await checked(folderWith({ "main.tf": after }), { base, answers })).rules;
    expect(await rules([])).toEqual(["unevaluated-block"]);
    expect(await rules([{ kind: "destroy", from: "module.old" }])).toEqual([]);
  });

  test("each new call answers only for the one that it most likely was", async () => {
    const calls = (name) =>
      ["dev", "prod"]
        .map((stage) => registry(`${name}_${stage}`, `name = "${name}-${stage}"`).replace(/acme\/\w+/, "acme/stack"))
        .join("");
    const { findings } = await sinceBase(calls("search"), calls("finder"));
    expect(findings.map(({ addresses }) => addresses)).toEqual([["module.search_dev"], ["module.search_prod"]]);
  });

  test("a registry module that is wrapped in a call of its own name gets no block, and fails", async () => {
    const after = { "main.tf": local("vpc", "wrapper"), "wrapper/main.tf": registry("vpc", 'name = "acme-main"') };
    const { rules, moves } = await sinceBase(registry("vpc", 'name = "acme-main"') + registry("dns"), after);
    expect([moves, [...new Set(rules)]]).toEqual([[], ["unevaluated-block"]]);
  });

  const unset = (label) =>
    `variable "name" {}\nvariable "on" { default = false }\n${block(`aws_s3_bucket.${label}`, "count = var.on ? 1 : 0", "bucket = var.name")}`;
  const found = (filter) =>
    `data "aws_subnets" "s" {\ntags = { tier = "${filter}" }\n}\n${each("a", "toset(data.aws_subnets.s.ids)")}`;
  const subnets = (count) => counted("a", count) + registry("vpc", "ids = aws_s3_bucket.a[*].id");

  // biome-ignore format: a table
  test.each([
    ["a registry module has another version", registry("vpc", 'version = "1.0.0"'), registry("vpc", 'version = "2.0.0"')],
    ["a registry module gains a count, and its members are moved one by one", registry("vpc"), registry("vpc", "count = 1") + moved("module.vpc.aws_vpc.this", "module.vpc[0].aws_vpc.this")],
    ["a registry module goes, and a block takes one of its members out", registry("vpc"), bucket("a") + moved("module.vpc.aws_s3_bucket.this", "aws_s3_bucket.a")],
    ["a local module is published under a longer name", { "main.tf": local("m", "vpc", "on = 1"), "vpc/main.tf": `variable "on" {}\n${bucket("a")}` }, registry("m", "on = 1").replace("acme/m", "acme/shared-vpc")],
    ["a call lacks an input that only a block which is off reads, as at the base", { "main.tf": local("m", "child"), "child/main.tf": unset("a") }, { "child/main.tf": unset("b") }],
    ["a registry module's list shifts", registry("vpc", 'zones = ["b", "c"]'), registry("vpc", 'zones = ["a", "b", "c"]')],
    ["a registry module's switch is set", registry("vpc"), registry("vpc", "ignore_ami_changes = true")],
    ["a registry module reads a file that changed", { "main.tf": yaml, "zones.yaml": "[a]" }, { "zones.yaml": "[b, a]" }],
    ["a registry module's input loses the object that is deleted", subnets(3), subnets(2)],
    ["a module comes from git in place of the registry", registry("a"), registry("a").replace("acme/vpc/aws", "git::https://example.com/acme/terraform-aws-vpc.git?ref=v2")],
    ["a call has another module for its source, with its blocks", registry("a"), registry("a").replace("acme/vpc", "acme/network") + moved("module.a.aws_vpc.this", "module.a.aws_vpc.main")],
    ["keys come from a data source with another filter", found("public"), found("private")],
    ["count becomes an unknown for_each, with its blocks", REQUIRED + counted("a", 1), REQUIRED + each("a") + moved("aws_s3_bucket.a[0]", 'aws_s3_bucket.a["x"]')],
    ["the base does not parse", "resource {", bucket("a")],
    ["a file is as unreadable as at the base", { "main.tf": bucket("a"), "secret.tf": "\0GITCRYPT\0" }, bucket("b")],
    ["a call lacks a variable, as at the base", { "main.tf": `${LACKING}${bucket("a")}`, "m/main.tf": REQUIRED + each("a") }, `\n${LACKING}${bucket("b")}`],
    ["an encrypted variable file changes", { "main.tf": REQUIRED + each("a"), "terraform.tfvars": "\0GITCRYPT\0a" }, { "terraform.tfvars": "\0GITCRYPT\0b" }],
    ["the variables are declared in no file", bucket("a", "${var.name}"), bucket("a", "${var.name}", "force_destroy = var.force")],
  ])("not checked: %s", async (_, before, after) => {
    const dir = change(before, after);
    expect(await checked(dir, { base: "HEAD~1" })).toMatchObject({ passed: true, unchecked: [{ rule: "unchecked" }] });
    expect(await checked(dir, { base: "HEAD~1", failOn: ["destroy", "unchecked"] })).toMatchObject({ rules: expect.arrayContaining(["unchecked"]), unchecked: [] });
  });

  // biome-ignore format: a table
  test.each([
    ["a registry module is untouched", registry("vpc") + bucket("a"), registry("vpc")],
    ["a registry module is new", "", registry("vpc")],
    ["a registry module's text is edited beside a deletion", registry("vpc", 'name = "a"') + bucket("a"), registry("vpc", 'name = "b"')],
    ["a registry module's map gains a key", registry("vpc", "g = { a = { n = 1 } }"), registry("vpc", "g = { a = { n = 1 }, b = { n = 1 } }")],
    ["a registry module goes, and an unrelated resource comes", registry("vpc", 'name = "network"'), bucket("a")],
  ])("a bare pass: %s", async (_, before, after) => {
    expect(await sinceBase(before, after)).toMatchObject({ passed: true, unchecked: [] });
  });

  test("a change that makes a file unreadable is an error", async () => {
    await expect(sinceBase(bucket("a"), "resource {")).rejects.toThrow("Syntax error");
    const broken = change("resource {", { "main.tf": LACKING, "m/main.tf": REQUIRED + each("a") });
    await expect(checked(broken, { base: "HEAD~1" })).rejects.toThrow("required variable");
  });

  test.each([
    ["block with unknown keys", REQUIRED + each("a"), REQUIRED + each("b"), ""],
    ["registry module", registry("a"), registry("b"), ""],
    ["instance of a registry module", registry("a"), registry("a", "count = 1"), ""],
  ])("a renamed %s fails", async (_, before, after, blocks) => {
    expect((await sinceBase(before, after + blocks)).rules).toEqual([
      expect.stringMatching(/unevaluated-block|missing-move/),
    ]);
  });

  test.each([
    [
      "source",
      "module.aa",
      "module.b",
      "missing-move",
      "module.a is now module.b, but this block starts from module.aa",
    ],
    ["destination", "module.a", "module.bb", "destructive-block", "The closest valid address is module.b."],
  ])("a mistyped %s is found at its block", async (_, from, to, rule, message) => {
    const { found, findings } = await sinceBase(registry("a"), {
      "main.tf": registry("b"),
      "moved.tf": moved(from, to),
    });
    expect([found, findings[0].message]).toEqual([[`${rule} moved.tf:1`], expect.stringContaining(message)]);
  });

  test("what a file holds shows in no attribute's path", async () => {
    const tags = 'tags = merge({ Team = "b" }, jsondecode(file("key.json")))';
    const dir = change(bucket("a", "acme-logs", 'tags = { Team = "a" }'), bucket("b", "acme-logs", tags));
    writeFiles(dir, { "key.json": '{ "hunter2": "x" }' });
    const report = JSON.stringify(await checked(dir, { base: "HEAD~1" }));
    expect(report).toContain("tags.Team");
    expect(report).not.toContain("hunter2");
  });

  test("a guarded object goes with a module whose keys are unknown, until an answer confirms it", async () => {
    const call = local("m", "child", "for_each = var.names");
    const child = { "child/main.tf": bucket("a", "acme-logs", GUARD) };
    const dir = change({ "main.tf": REQUIRED + call, ...child }, { "main.tf": REQUIRED });
    expect((await checked(dir, { base: "HEAD~1" })).rules).toEqual(["protected-destroy"]);
    writeFiles(dir, { ".tfmoved.json": JSON.stringify({ version: 1, destroy: [{ address: "module.m" }] }) });
    expect((await checked(dir, { base: "HEAD~1" })).rules).toEqual([]);
  });

  test("the command of a guarded deletion's fix confirms it", async () => {
    const dir = change(bucket("a", "acme-logs", GUARD) + REQUIRED, REQUIRED);
    const [{ fix }] = (await checked(dir, { base: "HEAD~1" })).findings;
    expect(tfmoved(dir, fix.command.replaceAll("'", "").split(" ").slice(1)).status).toBe(0);
    expect((await checked(dir, { base: "HEAD~1" })).passed).toBe(true);
  });

  test("an upgrade is not checked where only the new version is installed", async () => {
    const dir = change(registry("vpc", 'version = "1.0.0"'), registry("vpc", 'version = "2.0.0"'));
    const Modules = [{ Key: "vpc", Source: "acme/vpc/aws", Version: "2.0.0", Dir: ".terraform/modules/vpc" }];
    writeFiles(dir, {
      ".terraform/modules/modules.json": JSON.stringify({ Modules }),
      ".terraform/modules/vpc/main.tf": bucket("a"),
    });
    const { found, unchecked } = await checked(dir, { base: "HEAD~1" });
    expect([found, unchecked]).toMatchObject([[], [{ message: expect.stringContaining("as it was at the base") }]]);
  });

  test("the input that an unevaluated block needs turns it into a proof", async () => {
    const dir = change(keyed("name"), keyed("lower(name)").replace("each.key", "each.value"));
    const variables = [{ file: join(folderWith({ "x.tfvars": 'names = ["Logs"]' }), "x.tfvars") }];
    expect((await checked(dir, { base: "HEAD~1", variables })).rules).toEqual(["missing-move"]);
  });

  test.each([
    ["with its block", `\n${bucket("a", "acme-logs", GUARD)}`, "", 2],
    ["with its flag", bucket("a", "acme-${count.index}", "count = 2", GUARD), counted("a", 1), 1],
    ["with unknown keys", REQUIRED + each("a", "var.names", GUARD), REQUIRED, 3],
    ["beside a registry module", bucket("a", "acme-logs", GUARD) + registry("vpc"), registry("vpc"), 1],
  ])("a guarded object that goes %s", async (_, before, after, line) => {
    expect((await sinceBase(before, after)).found).toEqual([`protected-destroy main.tf:${line}`]);
  });

  test("with a state too, the state is the old side and the base tells what was guarded and what changed", async () => {
    const unchanged = REQUIRED + each("empty");
    const dir = change(unchanged + bucket("a", "acme-logs", GUARD), unchanged + user("b", "bob", "/staff/"));
    const objects = {
      "aws_s3_bucket.a": stored(),
      "aws_iam_user.unapplied": { id: "bob", name: "bob", path: "/staff/" },
    };
    const { rules } = await checked(dir, { base: "HEAD~1", state: Buffer.from(stateOf(objects)) });
    expect(rules.sort()).toEqual(["missing-move", "protected-destroy"]);
  });
});

test("a pending block whose destination has since been deleted is not at fault", async () => {
  const pending = moved("aws_s3_bucket.a", "aws_s3_bucket.b");
  const state = Buffer.from(stateOf({ "aws_s3_bucket.a": stored() }));
  expect(await sinceBase(bucket("b") + pending, pending, { state })).toMatchObject({
    found: [],
    deleted: ["aws_s3_bucket.a"],
  });
});

describe("the command", () => {
  const repository = () => change({ "infra/main.tf": bucket("a") }, { "infra/main.tf": bucket("b") });
  const checkIn = (cwd, ...args) => tfmoved(cwd, ["check", "--base", "HEAD~1", ...args], { env: GIT_ENVIRONMENT });

  test("exits 0 when clean, 1 on findings and 2 on an error", () => {
    const dir = repository();
    const failed = checkIn(dir, "infra");
    expect(failed.stdout).toMatch(/^infra\/main\.tf:1: missing-move\n/);
    expect(failed.stdout).toContain("tfmoved suggest infra --base 'HEAD~1' --write");
    writeFiles(dir, { "infra/moved.tf": failed.stdout.match(/moved \{[^}]*\}/)[0] });
    expect([failed, checkIn(dir, "infra"), checkIn(dir, "nowhere")].map(({ status }) => status)).toEqual([1, 0, 2]);
  });

  test.each(["json", "markdown", "github", "sarif"])("prints the same %s in any checkout and folder", (format) => {
    const first = checkIn(repository(), "infra", "--format", format);
    expect(first.stdout).toContain("infra/main.tf");
    expect(checkIn(join(repository(), "infra"), "--format", format).stdout).toBe(first.stdout);
  });

  test.each(["text", "markdown", "github", "sarif"])(
    "names in %s what it did not check, and claims no pass",
    (format) => {
      const dir = change(registry("vpc", 'version = "1.0.0"'), registry("vpc", 'version = "2.0.0"'));
      const { status, stdout } = checkIn(dir, "--format", format);
      expect(status).toBe(0);
      expect(stdout).toMatch(/module\.vpc.*version.*--fetch-modules/s);
      expect(stdout).not.toMatch(/passed/i);
      expect(checkIn(dir, "--format", format, "--fail-on", "destroy", "--fail-on", "unchecked").status).toBe(1);
    },
  );

  test("gives GitHub the gravest annotations first, and says that there are more", () => {
    const all = (label) =>
      Array.from({ length: 12 }, (_, at) => bucket(label + at, `acme-${at}-logs`, at === 11 ? GUARD : "")).join("");
    const errors = checkIn(change(all("a"), all("b")), "--format", "github").stdout.match(/^::error.*/gm);
    expect([errors[0], errors[9], errors.length]).toEqual([
      expect.stringContaining("a11"),
      expect.stringContaining("3 more errors"),
      13,
    ]);
  });

  test("appends the Markdown to a summary", () => {
    const [dir, file] = [repository(), join(folderWith({ "summary.md": "Before\n" }), "summary.md")];
    checkIn(dir, "infra", "--summary", file);
    expect(readFileSync(file, "utf8")).toBe(`Before\n${checkIn(dir, "infra", "--format", "markdown").stdout}`);
  });

  test("starts no program but git, and leaves the work tree and the index alone", () => {
    const backend = 'terraform {\nbackend "s3" {}\n}\n';
    const dir = change({ "main.tf": backend + bucket("a"), "terragrunt.hcl": "" }, backend + bucket("b"));
    writeFiles(dir, { "main.tf": backend + bucket("c") });
    const bin = join(folderWith(), "bin");
    mkdirSync(bin);
    symlinkSync(run("sh", dir, "-c", "command -v git").trim(), join(bin, "git"));
    const status = git(dir, "status", "--porcelain", "--ignored");
    const snapshot = () =>
      [".git/index", "main.tf", "."].map((name) => statSync(join(dir, name), { bigint: true }).mtimeNs);
    const before = snapshot();

    for (const flags of [[], ["--recursive"]]) {
      const { stdout } = tfmoved(dir, ["check", "--base", "HEAD~1", ...flags], {
        env: { ...GIT_ENVIRONMENT, PATH: bin },
      });
      expect(stdout).toContain("aws_s3_bucket.a is now aws_s3_bucket.c");
    }
    expect(snapshot()).toEqual(before);
    expect(git(dir, "status", "--porcelain", "--ignored")).toBe(status);
  });

  test("repeats no variable's value", () => {
    const dir = project({ "aws_s3_bucket.a": stored() }, `variable "token" {}\n${bucket("b")}`);
    expect(tfmoved(dir, ["check", "--var", "token=hunter2"]).stdout).toContain(
      'suggest --var token="${VAR_token:?}" --write',
    );
  });
});

test("the schema and the manual name every rule", () => {
  expect(SCHEMA.definitions.finding.properties.rule.enum).toEqual(Object.keys(RULES));
  const manual = readFileSync(new URL("../../../docs/check.md", import.meta.url), "utf8");
  for (const rule of Object.keys(RULES)) expect(manual).toContain(`| \`${rule}\``);
});
