import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { Repository } from "../../../src/project/deployments/repository.ts";
import { diskTree } from "../../../src/sources/disk.ts";
import { openBase } from "../../../src/sources/git-base.ts";
import { commit, GIT_ENVIRONMENT, repositoryWith } from "../../support/git.ts";
import { writeFiles } from "../../support/workspace.ts";

const backend = (type, ...lines) => `terraform {\n backend "${type}" {\n${lines.join("\n")}\n }\n}\n`;
const fixed = (key = "app") => backend("s3", 'bucket = "states"', `key = "${key}"`);
const PARTIAL = backend("s3");
const cloud = (line) => `terraform {\n cloud {\n organization = "us"\n workspaces { ${line} }\n }\n}\n`;
const PROVIDER = 'provider "aws" { region = "eu-west-1" }\n';
const RESOURCE = 'resource "terraform_data" "a" {}\n';
const SIZE = 'variable "size" {}\n';
const call = (source, ...lines) => `module "m" {\n source = ${source}\n${lines.join("\n")}\n}\n`;
const unit = (source, rest = "") => `terraform { source = "${source}" }\n${rest}`;

/** The repository on the disk and at a commit. A content of `{ link }` makes a link. */
function open(files) {
  const top = repositoryWith();
  for (const [name, content] of Object.entries<string | { link: string }>(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    if (typeof content === "string") writeFiles(top, { [name]: content });
    else symlinkSync(content.link, join(top, name));
  }
  commit(top);
  const committed = openBase(top, "HEAD", { environment: GIT_ENVIRONMENT }).before(top);
  return { top, now: new Repository(diskTree(top), top, {}), before: new Repository(committed, top, {}) };
}

/** Each deployment as its name, then its source or workspace, and its files from the root module. */
function listed(files) {
  const { top, now, before } = open(files);
  expect(before.deployments()).toEqual(now.deployments());
  return now.deployments().map(({ name, root, terragrunt, workspace, varFiles, backendConfig }) => {
    const shown = (entry) => (isAbsolute(entry) ? relative(terragrunt ?? root, entry) : entry);
    const source = terragrunt && terragrunt !== root ? [`(${relative(top, root)})`] : [];
    const selected = workspace === "default" ? [] : [`[${workspace}]`];
    return [
      name,
      ...source,
      ...selected,
      ...varFiles.map(shown),
      ...backendConfig.map((entry) => `+${shown(entry)}`),
    ].join(" ");
  });
}

describe("a root module", () => {
  test.each([
    [
      "has a backend, even inside another",
      { "a/main.tf": fixed(), "a/b/main.tf": fixed("b") + call('"./part"'), "a/b/part/main.tf": PROVIDER },
      ["a", "a/b"],
    ],
    [
      "may be in JSON, or for OpenTofu",
      { "a/main.tf.json": '{"terraform":{"backend":{"s3":{}}}}', "b/main.tofu": PARTIAL },
      ["a", "b"],
    ],
    [
      "has a provider and no caller",
      { "a/main.tf": PROVIDER, "envs/test/main.tf": PROVIDER, "envs/prod/main.tf": PROVIDER },
      ["a", "envs/prod", "envs/test"],
    ],
    ["needs neither, if it can run as it is", { "a/main.tf": call('"../lib"'), "lib/main.tf": RESOURCE }, ["a"]],
    [
      "is no unused module",
      {
        "a/main.tf": fixed(),
        "modules/b/main.tf": PROVIDER,
        "spare/main.tf": RESOURCE,
        "other/main.tf": SIZE + RESOURCE,
      },
      ["a"],
    ],
    [
      "is no published module, example or test",
      { "main.tf": RESOURCE, "examples/a/main.tf": PROVIDER + call('"../.."'), "test/a/main.tf": PROVIDER },
      [],
    ],
    ["is no template", { "templates/a/main.tf": fixed(), "new/main.tf": fixed("<NAME>/state") }, []],
    [
      "is no download",
      { "main.tf": fixed(), ".terraform/modules/a/main.tf": fixed(), "node_modules/a/main.tf": fixed() },
      ["."],
    ],
    [
      "is no folder of linked originals",
      { "shared/main.tf": PARTIAL + RESOURCE, "a/main.tf": { link: "../shared/main.tf" } },
      ["a"],
    ],
    [
      "may call a module that is not there, and have a faulty file",
      { "a/main.tf": fixed() + call('"../absent"'), "a/bad.tf": 'module "x" { source = "./' },
      ["a"],
    ],
  ])("%s", (_, files, expected) => expect(listed(files)).toEqual(expected));
});

describe("variable and backend files", () => {
  const [small, large] = ["size = 1", "size = 9"];
  test.each([
    [
      "that share one backend are its workspaces",
      {
        "main.tf": fixed() + SIZE,
        "projects/dev.tfvars": small,
        "projects/prod.tfvars.json": '{"size":9}',
        "projects/template.tfvars": "size = {{",
        "x.tfvars.template": "",
      },
      ["dev [dev] projects/dev.tfvars", "prod [prod] projects/prod.tfvars.json"],
    ],
    [
      "leave a partial backend to the pipeline",
      { "a/main.tf": PARTIAL + SIZE, "a/dev.tfvars": small, "a/prod.tfvars": large, "a/packer.tfvars": "ami = 1" },
      ["a@dev dev.tfvars", "a@prod prod.tfvars"],
    ],
    [
      "add nothing where they are automatic",
      { "a/main.tf": fixed() + SIZE, "a/terraform.tfvars": small, "a/b.auto.tfvars": small },
      ["a"],
    ],
    [
      "are paired by name",
      {
        "a/main.tf": PARTIAL + SIZE,
        "a/config/prod.tfvars": large,
        "a/config/prod_backend.tfvars": 'key = "p"',
        "a/dev.s3.tfbackend": 'key = "d"',
        "a/.tflint.hcl": 'key = "x"',
        "a/backend.test.tfbackend": 'key = "t"',
        "a/backend/nginx.conf": "listen 80;",
      },
      [
        "a@prod config/prod.tfvars +config/prod_backend.tfvars",
        "a@dev +dev.s3.tfbackend",
        "a@test +backend.test.tfbackend",
      ],
    ],
    [
      "take the name of their folder, which may be a link, or be called shared",
      {
        "a/main.tf": PARTIAL + SIZE,
        "a/env/shared/terraform.tfvars": small,
        "a/env/shared/backend.hcl": 'key = "s"',
        "a/env/prod/terraform.tfvars": large,
        "a/env/prod/backend.hcl": 'key = "p"',
        "b/main.tf": PARTIAL + SIZE,
        "b/env": { link: "../a/env" },
      },
      ["a", "b"].flatMap((root) =>
        ["prod", "shared"].map((name) => `${root}@${name} env/${name}/terraform.tfvars +env/${name}/backend.hcl`),
      ),
    ],
    [
      "come after the common ones",
      {
        "a/main.tf": `${PARTIAL + SIZE}variable "team" {}`,
        "a/vars/common.tfvars": 'team = "t"',
        "a/vars/prod/eu.tfvars": large,
        "a/vars/prod/us.tfvars": large,
        "a/vars/prod/common.tfvars": 'team = "p"',
      },
      ["eu", "us"].map((name) => `a@prod-${name} vars/common.tfvars vars/prod/common.tfvars vars/prod/${name}.tfvars`),
    ],
    [
      "may lie outside, under the root module's name",
      {
        "roots/a/main.tf": `${PARTIAL + SIZE}variable "team" {}`,
        "roots/b/main.tf": PARTIAL + SIZE,
        "variables/dev/a.tfvars": small,
        "variables/prod/a.tfvars": large,
        "variables/prod/b.tfvars": large,
        "variables/prod/common.tfvars": 'team = "t"',
      },
      [
        "roots/a@dev ../../variables/dev/a.tfvars",
        "roots/a@prod ../../variables/prod/common.tfvars ../../variables/prod/a.tfvars",
        "roots/b ../../variables/prod/b.tfvars",
      ],
    ],
    [
      "may lie with a parent and a sibling, and be of both kinds",
      {
        "tfvars/prod.tfvars": large,
        "a/main.tf": `${backend("s3", 'key = "a"') + SIZE}variable "bucket" {}`,
        "a/backends/prod.tfvars": 'bucket = "p"',
        "b/main.tf": backend("s3", 'key = "b"') + SIZE,
        "global/main.tf": fixed() + SIZE,
      },
      [
        "a ../tfvars/prod.tfvars backends/prod.tfvars +backends/prod.tfvars",
        "b ../tfvars/prod.tfvars ../a/backends/prod.tfvars +../a/backends/prod.tfvars",
        "global",
      ],
    ],
    [
      "may lie beside the declarations that root modules link to",
      {
        "envs/variables.tf": SIZE,
        "envs/dev/dev.tfvars": small,
        "envs/prod/prod.tfvars": large,
        "a/main.tf": PARTIAL,
        "a/variables.tf": { link: "../envs/variables.tf" },
      },
      ["a@dev ../envs/dev/dev.tfvars", "a@prod ../envs/prod/prod.tfvars"],
    ],
    [
      "go to the folder of their environment",
      {
        "vars/dev.tfvars": small,
        "vars/prod.tfvars": large,
        "live/dev/main.tf": PARTIAL + SIZE,
        "live/prod/app/main.tf": fixed() + SIZE,
      },
      ["live/dev ../../vars/dev.tfvars", "live/prod/app ../../../vars/prod.tfvars"],
    ],
    [
      "may override a complete backend, or be encrypted",
      {
        "a/main.tf": fixed() + SIZE,
        "a/one.tfvars": "\0GITCRYPT\0x",
        "a/two.tfvars": small,
        "a/own.tfvars": small,
        "a/backends/own-backend.hcl": 'bucket = "o"',
      },
      ["a@one [one] one.tfvars", "a@own [own] own.tfvars +backends/own-backend.hcl", "a@two [two] two.tfvars"],
    ],
  ])("%s", (_, files, expected) => expect(listed(files)).toEqual(expected));
});

describe("workspaces", () => {
  const SIZES = "sizes = { default = 1, dev = 2, prod = 3 }";
  test.each([
    [`${SIZES}\nsize = lookup(local.sizes, terraform.workspace, 1)`, ["dev", "prod"]],
    [`${SIZES}\nname = lower(replace(terraform.workspace, "_", "-"))\nsize = local.sizes[local.name]`, ["dev", "prod"]],
    [`${SIZES}\nsize = local.sizes[trimprefix(terraform.workspace, "app-")]`, ["app-dev", "app-prod"]],
    [
      `${SIZES}\nsize = local.sizes[terraform.workspace == "default" ? "prod" : terraform.workspace]`,
      ["default", "dev"],
    ],
    [
      'tier = { dev = "small", prod = "large" }[terraform.workspace]\nsize = { small = 1, large = 2 }[local.tier]',
      ["dev", "prod"],
    ],
    ["account = var.accounts[terraform.workspace]", ["live", "test"]],
    ['size = terraform.workspace == "staging" ? 1 : 3', ["default", "staging"]],
    ["name = terraform.workspace", ["default"]],
  ])("show in %s", (locals, expected) => {
    const { now } = open({
      "app/main.tf": `${fixed()}variable "accounts" {}\nlocals {\n${locals}\n}`,
      "app/terraform.tfvars.json": '{"accounts":{"live":1,"test":2}}',
    });
    expect(now.deployments().map(({ workspace }) => workspace)).toEqual(expected);
  });

  test.each([
    [
      "have a local state",
      {
        "a/main.tf": SIZE,
        "a/terraform.tfstate": "{}",
        "a/terraform.tfstate.d/prod/terraform.tfstate": "{}",
        "a/prod.tfvars": "size = 1",
      },
      ["a@default", "a@prod [prod] prod.tfvars"],
    ],
    [
      "are made from a list of environments",
      {
        "roots/shop/main.tf": `${fixed()}locals { a = terraform.workspace }`,
        "environments/shop.json": '{"environments":[{"name":"dev"},{"name":"prod"}]}',
      },
      ["roots/shop@shop-dev [shop-dev]", "roots/shop@shop-prod [shop-prod]"],
    ],
    [
      "are hosted, by name",
      { "a/main.tf": cloud('name = "a-prod"'), "b/main.tf": backend("remote", 'workspaces { name = "b" }') },
      ["a [a-prod]", "b"],
    ],
    [
      "are hosted, by tag",
      {
        "roots/a/main.tf": cloud('tags = ["a"]') + SIZE,
        "variables/prod/sizes.tfvars": "size = 1",
        "roots/admin/main.tf": `${cloud('name = "admin"')}
          ${call('"them/workspace/tfe"', 'workspace_name = "a-prod"', 'working_directory = "/roots/a/"', 'tfvars_files = ["prod/sizes.tfvars"]')}
          resource "tfe_workspace" "each" {
            for_each = { a = "roots/a", elsewhere = "other/repository" }
            name = "\${each.key}-dev"
            working_directory = each.value
          }`,
      },
      ["roots/a@a-dev [a-dev]", "roots/a@a-prod [a-prod] ../../variables/prod/sizes.tfvars", "roots/admin [admin]"],
    ],
    [
      "are Atlantis's projects",
      {
        "atlantis.yaml": `
          projects:
            - { dir: a, workspace: staging }
            - { dir: ./a/, name: live, workflow: own }
            - { dir: absent }\r          workflows:
            own:
              plan:
                steps:
                  - init: { extra_args: ["-backend-config", "key=live"] }
                  - run: terraform plan -var-file="$PROJECT_NAME.json" -var-file $OTHER`,
        "a/main.tf": SIZE,
        "a/env/staging.tfvars": "size = 1",
      },
      ["a@staging [staging] env/staging.tfvars", "a@live live.json +key=live"],
    ],
    [
      "are those of the settings alone",
      {
        "modules/a/main.tf": SIZE,
        "modules/a/dev.tfvars": "size = 1",
        "modules/a/.tfmoved.json": '{"version":1,"environments":{"eu":{"backendConfig":["eu.hcl","key=a"]}}}',
      },
      ["modules/a@eu +eu.hcl +key=a"],
    ],
  ])("%s", (_, files, expected) => expect(listed(files)).toEqual(expected));
});

const TERRAGRUNT = {
  "live/terragrunt.hcl":
    'locals { a = run_cmd("false") }\ngenerate "v" {\n path = "v.tf"\n contents = file("variables.tf")\n}',
  "live/variables.tf": SIZE,
  "live/prod/terragrunt.hcl": unit("../../modules//app", "include { path = find_in_parent_folders() }"),
  "live/own/terragrunt.hcl": "",
  "live/own/main.tf": RESOURCE,
  "live/theirs/terragrunt.hcl": unit("tfr:///them/vpc/aws?version=1.0.0"),
  "modules/app/main.tf": PARTIAL + call('"../part"'),
  "modules/part/main.tf": RESOURCE,
  "modules/unused/main.tf": PARTIAL + RESOURCE,
  "units/app/terragrunt.hcl": unit("${get_repo_root()}/modules//app", "inputs = values"),
  "units/unused/terragrunt.hcl": unit("${get_repo_root()}/modules//app", "inputs = values"),
  "stack/terragrunt.stack.hcl": 'unit "a" {\n source = "../units/app"\n path = "a"\n}',
};

test("units are found, and not what they include, run or are copied from", () => {
  expect(listed(TERRAGRUNT)).toEqual([
    "live/own",
    "live/prod (modules/app)",
    "live/theirs",
    "stack/.terragrunt-stack/a (modules/app)",
  ]);
});

describe("the deployments that load", () => {
  const namesLoading = (files, path) => {
    const { top, now } = open(files);
    return now.loading([join(top, path)]).map(({ name }) => name);
  };
  const FILES = {
    "modules/outer/main.tf": call('"../inner"'),
    "modules/inner/main.tf": RESOURCE,
    "modules/other/main.tf": RESOURCE,
    "modules/pick/main.tf": `variable "kind" {}\n${call('"../${var.kind}"')}`,
    "unsure/main.tf": SIZE + call('"../modules/outer"'),
    "shared/locals.tf": "",
    "shared/unused.tf": "",
    "deep/main.tf": fixed() + call('"../modules/outer"'),
    "deep/locals.tf": { link: "../shared/locals.tf" },
    "linked/main.tf": fixed() + call('"./part"'),
    "linked/part": { link: "../modules/other" },
    "computed/main.tf": `${PARTIAL}variable "kind" {}\n${call('"../modules/pick"', "kind = var.kind")}`,
    "computed/dev.tfvars": 'kind = "other"',
    "computed/prod.tfvars": 'kind = "inner"',
    "computed/locked.tfvars": "\0GITCRYPT\0",
  };
  test.each([
    ["modules/inner", ["computed@locked", "computed@prod", "deep", "unsure"]],
    ["modules/other/moved.tf", ["computed@dev", "computed@locked", "linked"]],
    ["shared/locals.tf", ["deep"]],
    ["shared/unused.tf", []],
    ["deep", ["deep"]],
  ])("%s", (path, expected) => expect(namesLoading(FILES, path)).toEqual(expected));

  test.each([
    ["modules/part", ["live/prod", "stack/.terragrunt-stack/a"]],
    ["live/prod/moved.tf", ["live/prod"]],
    ["units/app", ["stack/.terragrunt-stack/a"]],
  ])("%s, under Terragrunt", (path, expected) => expect(namesLoading(TERRAGRUNT, path)).toEqual(expected));
});

test("a folder that the user names is a root module, or stands for the units that run it", () => {
  const { top, now } = open(TERRAGRUNT);
  const names = (dir) => now.deploymentsOf(join(top, dir)).map(({ name }) => name);
  expect([names("modules/part"), names("live/prod")]).toEqual([["modules/part"], ["live/prod"]]);
  expect(names("modules/app")).toEqual(["live/prod", "stack/.terragrunt-stack/a"]);
});

test("one root module's deployments take no reading of the others", () => {
  const { top } = open({
    "roots/a/main.tf": PARTIAL + SIZE,
    "roots/a/prod.tfvars": "size = 1",
    "roots/a/prod.tfbackend": 'bucket = "b"\nkey = "k"',
    "roots/b/main.tf": fixed(),
  });
  const [disk, touched] = [diskTree(top), [] as string[]];
  const noting = (method) => (path) => touched.push(path) && method(path);
  const repository = new Repository({ ...disk, read: noting(disk.read), list: noting(disk.list) }, top, {});
  const [found] = repository.deploymentsOf(join(top, "roots/a"));
  expect(repository.backendOf(found)).toEqual({ type: "s3", settings: { bucket: "b", key: "k" } });
  expect(touched.filter((path) => path.includes("roots/b"))).toEqual([]);
});
