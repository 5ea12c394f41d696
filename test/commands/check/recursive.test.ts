import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../../support/binaries.ts";
import { checked } from "../../support/check.ts";
import { commit, GIT_ENVIRONMENT, repositoryWith } from "../../support/git.ts";
import { block, stateOf, tfmoved } from "../../support/project.ts";
import { writeFiles } from "../../support/workspace.ts";

const bucket = (name, text = "acme-logs") => block(`aws_s3_bucket.${name}`, `bucket = "${text}"`);
const call = (source) => `module "m" {\n  source = "${source}"\n}\n`;
const ROOTS = ["envs/dev", "envs/prod", "network", "users"];

function monorepo() {
  const dir = repositoryWith();
  writeFiles(dir, {
    "README.md": "",
    "envs/dev/main.tf": call("../../modules/app"),
    "envs/prod/main.tf.json": JSON.stringify({
      variable: { size: { default: 1 } },
      module: { m: { source: "../../modules/app" } },
    }),
    "envs/prod/vars/prod.tfvars": "size = 2\n",
    "envs/prod/.terraform/modules/vpc/main.tf": "",
    "envs/prod/.terragrunt-cache/x/main.tf": "",
    "modules/app/main.tf": call("../store"),
    "modules/store/main.tf": bucket("a"),
    "network/main.tf": `# ${call("../users").replaceAll("\n", " ")}\n${bucket("a", "acme-flows")}`,
    "users/main.tf": block("x_list.all", 'text = file("${path.module}/../data/users.yaml")'),
    "data/users.yaml": "",
    "shared/versions.tf": "",
    "node_modules/x/main.tf": "",
  });
  symlinkSync("../shared/versions.tf", join(dir, "network/versions.tf"));
  symlinkSync("..", join(dir, "envs/loop"));
  commit(dir);
  return dir;
}

const changed = (dir) => checked(dir, { recursive: true, base: "HEAD" });

test("finds the root modules, and neither the modules that they call nor downloads", async () => {
  const dir = monorepo();
  writeFiles(dir, { "network/terraform.tfstate": stateOf({}) });
  expect(await checked(dir, { recursive: true })).toMatchObject({ roots: ROOTS, passed: true });
  expect((await checked(join(dir, "envs"), { recursive: true })).roots).toEqual(["envs/dev", "envs/prod"]);
});

test("with no state anywhere and no base, nothing passes", () => {
  const { status, stderr } = tfmoved(monorepo(), ["check", "--recursive"]);
  expect(stderr).toContain("add --base REF");
  expect(status).toBe(2);
});

test.each(["modules", "modules/store"])("from %s, a changed module is checked in its callers", async (folder) => {
  const dir = monorepo();
  writeFiles(dir, { "modules/store/main.tf": bucket("b") });
  expect(await changed(join(dir, folder))).toMatchObject({
    roots: ["envs/dev", "envs/prod"],
    findings: [{ rule: "missing-move" }],
  });
});

test.each([".", "modules"])("from %s, a module that only its example calls is checked", async (folder) => {
  const dir = repositoryWith();
  const example = `provider "aws" {}\n${call("../../modules/store")}`;
  commit(dir, { "examples/basic/main.tf": example, "modules/store/main.tf": bucket("a") });
  writeFiles(dir, { "modules/store/main.tf": bucket("b") });
  expect((await changed(join(dir, folder))).findings).toMatchObject([{ rule: "missing-move" }]);
});

test("a called module with a state of its own is a root too, and is checked against it", async () => {
  const dir = monorepo();
  const state = stateOf({ "aws_s3_bucket.old": { id: "acme-logs", bucket: "acme-logs" } });
  writeFiles(dir, { "modules/store/terraform.tfstate": state });
  expect((await checked(dir, { recursive: true })).findings).toMatchObject([
    { rule: "missing-move", root: "modules/store" },
  ]);
});

test.each([
  ["README.md", []],
  ["envs/dev/new.tf", ["envs/dev"]],
  ["envs/prod/vars/prod.tfvars", ["envs/prod"]],
  ["modules/store/more.tf", ["envs/dev", "envs/prod"]],
  ["shared/versions.tf", ["network"]],
  ["data/users.yaml", ["users"]],
  ["network/new/main.tf", ["network/new"]],
])("with a base, a change to %s has %j checked", async (file, roots) => {
  const dir = monorepo();
  writeFiles(dir, { [file]: file.endsWith(".tfvars") ? "size = 3\n" : "# changed\n" });
  expect(await changed(dir)).toMatchObject({ roots, passed: true });
});

test("a block that a shared module lacks is one finding", async () => {
  const dir = monorepo();
  writeFiles(dir, { "modules/store/main.tf": bucket("b") });
  const { found, findings, moves } = await changed(dir);
  expect(found).toEqual(["missing-move modules/store/main.tf:1"]);
  expect(findings[0].fix.blocks.file).toBe("modules/store/moved.tf");
  expect(moves.map(({ root }) => root)).toEqual(["envs/dev", "envs/prod"]);
});

test("a deleted root passes with a warning, and a deleted module with none", async () => {
  const dir = monorepo();
  commit(dir, { "modules/unused/main.tf": bucket("a"), "examples/basic/main.tf": call("../../modules/app") });
  for (const gone of ["users", "modules/store", "modules/unused", "examples"])
    rmSync(join(dir, gone), { recursive: true });
  writeFiles(dir, { "modules/app/main.tf": "" });
  expect(await changed(dir)).toMatchObject({ passed: true, warnings: [{ place: { file: "users" } }] });
});

test("a broken root is an error, and hides no other root's findings", () => {
  const dir = monorepo();
  writeFiles(dir, {
    "envs/dev/main.tf": `${call("../../modules/app")}resource {`,
    "network/main.tf": bucket("b", "acme-flows"),
  });
  const { status, stdout, stderr } = tfmoved(dir, ["check", "--recursive", "--base", "HEAD"], { env: GIT_ENVIRONMENT });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^Error: envs\/dev\/main\.tf/);
  expect(stdout).toContain("network/main.tf:1: missing-move");
});

test("an object that leaves for another root is a deletion, unless both roots are named", async () => {
  const dir = monorepo();
  writeFiles(dir, { "network/main.tf": "", "users/flows.tf": bucket("a", "acme-flows") });
  expect(await changed(dir)).toMatchObject({ passed: true, deletions: [{ root: "network" }] });
  expect(await checked([join(dir, "network"), join(dir, "users")], { base: "HEAD" })).toMatchObject({
    found: ["missing-move network/main.tf:2"],
    moves: [{ root: "network", toRoot: "users" }],
  });
});

test("with a base, a unit whose source has to be downloaded is named as not compared", async () => {
  const dir = monorepo();
  writeFiles(dir, { "live/app/terragrunt.hcl": 'terraform { source = "git::https://example.com/app.git" }\n' });
  expect(await changed(dir)).toMatchObject({
    errors: [],
    deployments: [{ name: "live/app", oldSide: "unknown" }],
    unchecked: [{ place: { file: "live/app/terragrunt.hcl" }, message: expect.stringContaining("downloaded") }],
  });
});

test("refuses what is for one root, and a folder with none", async () => {
  const dir = monorepo();
  await expect(checked(dir, { recursive: true, state: "x" })).rejects.toThrow("--state is for one root module");
  await expect(checked(join(dir, "data"), { recursive: true })).rejects.toThrow("no root module");
});

describeWith("terragrunt", "units", () => {
  test("are the roots, and a finding lies in their source, not in its copy", async () => {
    const dir = repositoryWith();
    const local =
      'remote_state {\nbackend = "local"\nconfig = { path = "${get_terragrunt_dir()}/terraform.tfstate" }\n}\n';
    const main = (name) =>
      `terraform {\nbackend "local" {}\n}\n${block(`terraform_data.${name}`, 'input = "acme-logs-0417"')}`;
    writeFiles(dir, {
      "live/terragrunt.hcl": `terraform {\nsource = "../modules//app"\n}\n${local}`,
      "live/terraform.tfstate": stateOf({ "terraform_data.a": { input: { value: "acme-logs-0417", type: "string" } } }),
      "modules/app/main.tf": main("b"),
    });
    expect(await checked(dir, { recursive: true, environment: process.env })).toMatchObject({
      roots: ["live"],
      errors: [],
      found: ["missing-move modules/app/main.tf:4"],
    });
  });
});
