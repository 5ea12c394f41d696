import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listWorkspaces, openProject } from "../../src/project/project.ts";
import { detectBinary, runBinary } from "../../src/sources/binary.ts";
import { diskTree } from "../../src/sources/disk.ts";
import { describeWith } from "../support/binaries.ts";
import { block, outcome, project, run, stateOf } from "../support/project.ts";
import { describeWithS3, s3Root } from "../support/s3.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const environment = process.env;
const named = (name) => block(`terraform_data.${name}`, 'input = "${terraform.workspace}-hunter2"');
const RENAMED = { "terraform_data.old": "terraform_data.new" };
const refusal = (promise) =>
  promise.then(
    () => undefined,
    ({ diagnostic }) => `${diagnostic.summary} ${diagnostic.remedy}`,
  );

describe("the binary", () => {
  const lock = (host) => ({ ".terraform.lock.hcl": `provider "${host}/hashicorp/null" {\n}\n` });
  test.each([
    ["terragrunt", { "terragrunt.hcl": "", ...lock("registry.terraform.io") }, [], undefined],
    ["tofu", lock("registry.opentofu.org"), [], "terraform"],
    ["terraform", lock("registry.terraform.io"), ["tofu"], undefined],
    ["tofu", {}, ["terraform"], "tofu"],
    ["tofu", { "extra.tofu": "" }, ["terraform"], undefined],
    ["tofu", {}, ["tofu"], undefined],
    ["terraform", {}, ["tofu", "terraform"], undefined],
  ])("is %s with the files %j, %j on PATH and a state by %s", (binary, files, installed, engine) => {
    const PATH = folderWith(Object.fromEntries(installed.map((name) => [name, ""])));
    for (const name of installed) chmodSync(join(PATH, name), 0o755);
    expect(detectBinary(diskTree(folderWith({ "main.tf": "", ...files })), { PATH }, { engine })).toBe(binary);
  });

  test("is named when it is missing", async () => {
    const dir = folderWith();
    const running = runBinary({ binary: "tofu", dir, workspace: undefined, environment: { PATH: dir } }, ["version"]);
    expect(await refusal(running)).toMatch(/tofu .* not on PATH.*--binary/);
  });
});

describe("the local backend", () => {
  test("is read, and its workspaces listed, with no program", async () => {
    const dir = project({}, { "main.tf": "", "terraform.tfstate.d/prod/terraform.tfstate": stateOf({}) });
    const options = { dir, environment: { PATH: dir }, onProgress: () => expect.unreachable() };
    expect(await listWorkspaces(options)).toEqual(["default", "prod"]);
    const { location } = await openProject({ ...options, workspace: "prod" });
    expect(location).toMatchObject({ dir, binary: "terraform", workspace: "prod", file: undefined, lineage: "test" });
  });

  test("may have no state yet, if that is allowed", async () => {
    const { created } = await outcome(folderWith({ "main.tf": named("new") }), { allowMissingState: true });
    expect(created).toEqual(["terraform_data.new"]);
  });
});

for (const binary of ["terraform", "tofu"]) {
  describeWithS3(binary, "the S3 backend", () => {
    test("is pulled into memory, for any workspace, and is left as it was", async () => {
      const dir = await s3Root(binary, { "main.tf": named("old") });
      run(binary, dir, "workspace", "new", "prod");
      run(binary, dir, "apply", "-auto-approve");
      run(binary, dir, "workspace", "new", "staging");
      writeFiles(dir, { "main.tf": named("new"), "terraform.tfstate": stateOf({ "terraform_data.stale": {} }) });
      const before = readdirSync(dir, { recursive: true });

      const tasks = [];
      const options = { dir, binary, environment };
      const prod = await outcome(dir, { ...options, workspace: "prod", onProgress: (task) => tasks.push(task) });
      expect([prod.moves, prod.destroyed]).toEqual([RENAMED, []]);
      expect(tasks).toContain(`Reading the state with ${binary}`);
      expect(tasks.at(-1)).toBeUndefined();
      expect((await outcome(dir, options)).created).toEqual(["terraform_data.new"]);
      expect(await refusal(outcome(dir, { ...options, workspace: "prdo" }))).toMatch(/"prdo".*workspace list/);

      expect(await listWorkspaces(options)).toEqual(["default", "prod", "staging"]);
      expect(readFileSync(join(dir, ".terraform/environment"), "utf8")).toBe("staging");
      expect(readdirSync(dir, { recursive: true })).toEqual(before);
    });

    test("asks for init after a module call is renamed, as the binary does", async () => {
      const call = (name) => ({ "main.tf": `module "${name}" {\n source = "./child"\n}\n` });
      const dir = await s3Root(binary, { ...call("old"), "child/main.tf": named("a") });
      run(binary, dir, "apply", "-auto-approve");
      writeFiles(dir, call("new"));
      expect(await refusal(outcome(dir, { binary, environment }))).toContain(`Run \`${binary} init\``);
      run(binary, dir, "init");
      expect((await outcome(dir, { binary, environment })).blocks).toEqual(["module.old -> module.new"]);
    });

    test("names the next command when it cannot be read", async () => {
      const dir = await s3Root(binary, { "main.tf": named("new") });
      const attempt = (changes = {}) => refusal(outcome(dir, { binary, environment: { ...environment, ...changes } }));
      expect((await outcome(dir, { binary, environment, allowMissingState: true })).created).toHaveLength(1);

      const anonymous = { PATH: environment.PATH, HOME: folderWith(), AWS_EC2_METADATA_DISABLED: "true" };
      expect(await refusal(outcome(dir, { binary, environment: anonymous }))).toMatch(
        /credentials for the backend are missing.*state list/,
      );
      const backend = join(dir, "backend.tf");
      writeFileSync(backend, readFileSync(backend, "utf8").replace("terraform.tfstate", "other.tfstate"));
      expect(await attempt()).toContain(`Run \`${binary} init\``);
    });
  });
}

describeWith("tofu", "encryption", () => {
  const ENCRYPTION = `
    variable "passphrase" {}
    terraform {
      encryption {
        key_provider "pbkdf2" "key" {
          passphrase = var.passphrase
          iterations = 200000
        }
        method "aes_gcm" "main" { keys = key_provider.pbkdf2.key }
        state { method = method.aes_gcm.main }
        plan { method = method.aes_gcm.main }
      }
    }`;
  const withKey = (value) => ({ environment, variables: [{ name: "passphrase", value }] });

  test("a state that was found, and a plan, are decrypted by OpenTofu", async () => {
    const key = "correct horse battery staple";
    const dir = folderWith({ "encryption.tf": ENCRYPTION, "main.tf": named("old") });
    run("tofu", dir, "apply", "-auto-approve", `-var=passphrase=${key}`);
    writeFiles(dir, { "main.tf": named("new") });
    run("tofu", dir, "plan", "-out=plan", `-var=passphrase=${key}`);

    for (const source of [{}, { plan: join(dir, "plan") }]) {
      expect(await outcome(dir, { ...withKey(key), ...source })).toMatchObject({ moves: RENAMED, engine: "tofu" });
    }
    const wrong = await refusal(outcome(dir, withKey("hunter2 hunter2 hunter2")));
    expect(wrong).toMatch(/could not be decrypted/);
    expect(wrong).not.toContain("hunter2");
  });
});
