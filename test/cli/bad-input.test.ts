import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN, block, project, stateOf, tfmoved } from "../support/project.ts";

const STORED = { "x_queue.old": { label: "jobs", password: "hunter2" } };
const CONFIG = block("x_queue.new", 'label = "jobs"');
const STATE = stateOf(STORED);
const state = (json) => ({ "terraform.tfstate": typeof json === "string" ? json : JSON.stringify(json) });
const also = (text) => ({ "more.tf": `\n${text}\n` });

test.each([
  ["a syntax error", also('locals {\n  a = "hunter2\n}'), [], /more\.tf:3: Syntax error: Invalid multi-line string/],
  ["a syntax error in JSON", { "x.tf.json": '{\n"locals": {"a": 1,}\n}\n' }, [], /x\.tf\.json:2: Not valid JSON/],
  [
    "a syntax error in a JSON template",
    { "x.tf.json": '{"locals": {"a": "${1 +}"}}' },
    [],
    /x\.tf\.json:1: Syntax error/,
  ],
  [
    "a syntax error in a variable file",
    { "terraform.tfvars": "\na = hunter2 !\n" },
    [],
    /terraform\.tfvars:2: Syntax error/,
  ],
  ["a misspelt block type", also('resuorce "a" "b" {}'), [], /more\.tf:2: There is no block type "resuorce"/],
  ["a secret in a syntax error", { "terraform.tfvars": 'a = "%{hunter2}"\n' }, [], /terraform\.tfvars:1: Syntax error/],
  [
    "a wrong value in a variable file",
    { ...also('variable "a" { type = number }'), "terraform.tfvars": '\na = "hunter2"' },
    [],
    /terraform\.tfvars:2: The value for var\.a/,
  ],
  ["a quoted address", also('moved {\n from = "x_a.a"\n to = x_a.b\n}'), [], /more\.tf:3: `from` of this moved block/],
  [
    "a secret as a key",
    also(`variable "a" { sensitive = true }\n${block("x_a.a", "for_each = toset([var.a])")}`),
    ["--var", "a=hunter2"],
    /var\.a is sensitive/,
  ],
  ["a missing label", also('resource "a" {}'), [], /more\.tf:2: This resource block is malformed/],
  ["a resource declared twice", also(CONFIG), [], /more\.tf:2: resource\.x_queue\.new is declared twice/],
  ["a reference to an old name", also("locals { a = x_queue.old.id }"), [], /more\.tf:2: This refers to x_queue\.old/],
  [
    "an override of nothing",
    { "override.tf": block("x_queue.old") },
    [],
    /override\.tf:1: There is no resource\.x_queue\.old/,
  ],
  [
    "a cycle",
    also(`locals {\n a = local.b\n b = local.a\n}\n${block("x_a.a", "count = local.a")}`),
    [],
    /more\.tf:3: a depends on itself/,
  ],
  ["a huge count", also(block("x_a.a", "count = 1e9")), [], /more\.tf:2: .* more than 500,000 instances/],
  [
    "a missing local module",
    also('module "m" {\n source = "./gone"\n}'),
    [],
    /more\.tf:3: module\.m has the source "\.\/gone"/,
  ],
  ["a module that calls itself", also('module "m" {\n source = "./"\n}'), [], /more\.tf:3: module\.m calls itself/],
  [
    "a block that Terraform refuses",
    also("moved {\n from = x_queue.new\n to = x_queue.b\n}"),
    [],
    /more\.tf:2: Terraform would refuse .* still declared/,
  ],
  [
    "a moved block with no address",
    also("moved {\n from = x_a.a[*]\n to = x_a.b\n}"),
    [],
    /more\.tf:3: `from` of this moved block/,
  ],
  [
    "a truncated state",
    state(STATE.slice(0, STATE.indexOf("hunter2") + 7)),
    [],
    /terraform\.tfstate:\d+: Not valid JSON: it ends too early/,
  ],
  ["a garbled state", state(STATE.replace('"hunter2"', "hunter2")), [], /terraform\.tfstate:\d+: Not valid JSON/],
  [
    "an encrypted state",
    state({ serial: 1, encrypted_data: "AAAA", encryption_version: "v0" }),
    ["--state", "terraform.tfstate"],
    /is encrypted.*\n.*tofu state pull/,
  ],
  ["an old state", state({ version: 3, serial: 1, modules: [] }), [], /format version 3/],
  ["a plan for a state", state({ format_version: "1.2", planned_values: {} }), [], /This is a plan, not a state/],
  ["other JSON for a state", state({ name: "app", version: 4 }), [], /not a Terraform state/],
  ["a state with code in a name", state(STATE.replace('"old"', '"a\\n}"')), [], /This state is damaged/],
  ["a remote backend", also('terraform {\n backend "s3" {}\n}'), [], /s3 backend.*not initialized.*\n.* init/],
  ["a missing state", {}, ["--state", "gone.json"], /gone\.json: There is no such state file/],
  ["a mistyped workspace", {}, ["--workspace", "prdo"], /no such state file.*\n.*"prdo"/],
  ["a missing variable file", {}, ["--var-file", "gone.tfvars"], /gone\.tfvars: There is no such variable file/],
  ["a missing folder", {}, ["gone"], /gone: There is no such folder/],
  ["an undeclared variable", {}, ["--var", "a=hunter2"], /--var sets "a"/],
  ["a variable with no name", {}, ["--var", "hunter2"], /--var takes NAME=VALUE/],
  [
    "a value of the wrong type",
    also('variable "a" { type = number }'),
    ["--var", "a=hunter2"],
    /The value for var\.a does not fit/,
  ],
  [
    "a value that does not parse",
    also('variable "a" { type = list(string) }'),
    ["--var", 'a=["hunter2"'],
    /--var a: Syntax error/,
  ],
  ["a unit whose lines end in CR", { "terragrunt.hcl": "inputs = {\r}\r" }, [], /terragrunt\.hcl.*\n.*LF or CRLF/],
  ["an unknown flag", {}, ["--wirte"], /Unknown argument: wirte/],
  ["a repeated flag", {}, ["--out", "a.tf", "--out", "b.tf"], /--out is given more than once/],
  ["blocks into the state", {}, ["--out", "terraform.tfstate"], /cannot be appended to this kind of file/],
  ["blocks into a download", {}, ["--out", ".terraform/modules/m/moved.tf"], /is in another module/],
])("%s gets exit 2 and one message with a remedy", (_, files, args, message) => {
  const dir = project(STORED, { "main.tf": CONFIG, ...files });
  const before = readdirSync(dir);
  const { status, stdout, stderr } = tfmoved(dir, ["suggest", "--write", ...args]);

  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^Error: .+\n {2}\S.+\n$/);
  expect(stderr).not.toContain("hunter2");
  expect([status, stdout, readdirSync(dir)]).toEqual([2, "", before]);
});

test("a current folder that was deleted gets a message, and no trace", () => {
  const script = 'mkdir gone; cd gone; rmdir ../gone; exec "$0" "$1" suggest';
  const options = { cwd: project(STORED, CONFIG), encoding: "utf8" };
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, BIN], options);

  expect([status, stderr]).toEqual([2, "Error: The current folder no longer exists.\n  Change to one that does.\n"]);
});
