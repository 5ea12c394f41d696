import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../../support/binaries.ts";
import { change, checked, moved } from "../../support/check.ts";
import { commit, GIT_ENVIRONMENT, git, repositoryWith } from "../../support/git.ts";
import { block, plannedChanges, run } from "../../support/project.ts";
import { folderWith, writeFiles } from "../../support/workspace.ts";

const data = (name, text) => block(`terraform_data.${name}`, `triggers_replace = "\${var.name}-${text}"`);
const version = (queue, topic, ...more) => ({
  "main.tf": ['variable "name" {}\n', data(queue, "orders-queue"), data(topic, "billing-topic"), ...more].join(""),
});
/** The second version renames two resources, and has a block for one of them. */
const VERSIONS = {
  "1.0.0": version("queue", "topic"),
  "1.0.1": version("queue", "topic", 'output "name" { value = var.name }\n'),
  "2.0.0": version("orders", "billing", moved("terraform_data.queue", "terraform_data.orders")),
};
const MISSING = { from: "module.app.terraform_data.topic", to: "module.app.terraform_data.billing" };

function published(versions = VERSIONS) {
  const dir = repositoryWith();
  for (const [name, files] of Object.entries(versions)) commit(dir, files, `v${name}`);
  return { dir, source: (ref) => `source = "git::${pathToFileURL(dir)}?ref=${ref}"` };
}

const call = (pin, name = "app") => `module "${name}" {\n${pin}\nname = "shop-${name}"\n}\n`;

/** A registry on loopback. Its discovery needs TLS, so the CLI configuration names its service. */
async function registry() {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const [, wanted, rest] = /^\/modules\/acme\/app\/null\/(?:([\d.]+)\/)?(.*)/.exec(url) ?? [];
    const versions = Object.keys(VERSIONS).map((version) => ({ version }));
    if (rest === "versions") response.end(JSON.stringify({ modules: [{ versions }] }));
    else if (rest === "download") response.writeHead(204, { "X-Terraform-Get": "./module.tar.gz" }).end();
    else response.end(readFileSync(archives[wanted]));
  });
  const archives = Object.fromEntries(
    Object.entries(VERSIONS).map(([name, files]) => {
      const cwd = folderWith(files);
      execFileSync("tar", ["-czf", "module.tar.gz", "main.tf"], { cwd });
      return [name, join(cwd, "module.tar.gz")];
    }),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  onTestFinished(() => void server.close());
  const services = `{ "modules.v1" = "http://127.0.0.1:${server.address().port}/modules/" }`;
  const dir = folderWith({ "cli.tfrc": `host "registry.test" {\nservices = ${services}\n}\n` });
  return { requests, TF_CLI_CONFIG_FILE: join(dir, "cli.tfrc") };
}

for (const binary of ["terraform", "tofu"]) {
  describeWith(binary, "--fetch-modules", () => {
    const fetching = (environment = {}) => ({
      base: "HEAD~1",
      binary,
      fetchModules: true,
      environment: { ...GIT_ENVIRONMENT, HOME: folderWith(), TFMOVED_CACHE_DIR: folderWith(), ...environment },
    });

    test("finds the block that a version bump needs, which a real plan accepts", async () => {
      const { source } = published();
      const dir = change(call(source("v1.0.0")), call(source("v2.0.0")));
      const options = fetching();
      const { moves, findings, unchecked } = await checked(dir, options);
      expect([moves, unchecked]).toMatchObject([[MISSING], []]);
      expect(git(dir, "status", "--porcelain", "--ignored")).toBe("");
      writeFiles(dir, { "moved.tf": findings[0].fix.blocks.text });
      expect(await checked(dir, options)).toMatchObject({ passed: true, unchecked: [] });

      const live = folderWith({ "main.tf": call(source("v1.0.0")) });
      run(binary, live, "get");
      run(binary, live, "apply", "-auto-approve");
      writeFiles(live, { "main.tf": call(source("v2.0.0")) + findings[0].fix.blocks.text });
      expect(plannedChanges(binary, live).flatMap(({ change }) => change.actions)).toEqual(["no-op", "no-op"]);
    });

    test("takes from a registry only the calls that changed, and only once", async () => {
      const { requests, ...environment } = await registry();
      const pin = (name, version) => `source = "registry.test/acme/${name}/null"\nversion = "${version}"`;
      const other = call(pin("other", "1.0.0"), "other");
      const dir = change(call(pin("app", "1.0.0")) + other, call(pin("app", "1.0.1")) + other);
      const options = fetching(environment);
      expect(await checked(dir, options)).toMatchObject({ passed: true, unchecked: [], warnings: [] });
      expect(requests.filter((url) => url.endsWith("/download") || url.includes("other"))).toHaveLength(2);

      requests.length = 0;
      expect(await checked(dir, options)).toMatchObject({ passed: true, unchecked: [] });
      expect(requests).toEqual([]);
    });

    if (binary !== "terraform") return;

    test("sees into a module that the changed one calls", async () => {
      const inner = published();
      const wrapper = (ref) => ({ "main.tf": `variable "name" {}\n${call(inner.source(ref), "inner")}` });
      const { source } = published({ "1.0.0": wrapper("v1.0.0"), "2.0.0": wrapper("v2.0.0") });
      const { moves } = await checked(change(call(source("v1.0.0")), call(source("v2.0.0"))), fetching());
      expect(moves).toMatchObject([{ from: "module.app.module.inner.terraform_data.topic" }]);
    });

    test("keeps no branch, and leaves unchecked what it cannot download", async () => {
      const { dir: origin, source } = published();
      const dir = change(call(source("v1.0.0")), call(source("main")));
      const options = fetching();
      expect((await checked(dir, options)).moves).toMatchObject([MISSING]);
      expect(readdirSync(join(options.environment.TFMOVED_CACHE_DIR, "modules"))).toHaveLength(1);

      rmSync(join(origin, ".git"), { recursive: true });
      expect(await checked(dir, options)).toMatchObject({
        unchecked: [{ addresses: ["module.app"], fix: { summary: "Check with --plan." } }],
        warnings: [{ summary: "terraform could not download module.app." }],
      });
    });

    const unit = (source, inputs = 'inputs = { name = "shop" }') =>
      `terraform {\n  source = "${source}"\n}\nterraform_binary = "terraform"\n${inputs}\n`;
    const ofUnits = (environment = {}) => ({ ...fetching(environment), binary: undefined, recursive: true });
    const RENAMED = { from: "terraform_data.topic", to: "terraform_data.billing" };

    test("compares the two sources of a Terragrunt unit, and puts the block beside terragrunt.hcl", async () => {
      const inFolder = ({ "main.tf": text }) => ({
        "modules/app/main.tf": 'variable "name" {}\nmodule "inner" {\nsource = "../inner"\nname = var.name\n}\n',
        "modules/inner/main.tf": text,
      });
      const { dir: origin } = published({ "1.0.0": inFolder(VERSIONS["1.0.0"]), "2.0.0": inFolder(VERSIONS["2.0.0"]) });
      const at = (ref) => ({ "live/terragrunt.hcl": unit(`git::${pathToFileURL(origin)}//modules/app?ref=${ref}`) });
      const dir = repositoryWith(at("v1.0.0"));
      commit(dir, at("v2.0.0"));
      const options = ofUnits();
      const { findings, unchecked } = await checked(dir, options);
      expect([findings, unchecked]).toMatchObject([[{ fix: { blocks: { file: "live/moved.tf" } } }], []]);
      expect(findings[0].fix.blocks.text).toContain("module.inner.terraform_data.billing");
      writeFiles(dir, { "live/moved.tf": findings[0].fix.blocks.text });
      expect(await checked(dir, options)).toMatchObject({ passed: true, unchecked: [] });

      expect((await checked(dir, { ...options, fetchModules: false })).unchecked).toMatchObject([
        { fix: { summary: expect.stringContaining("--fetch-modules") } },
      ]);
      commit(dir, at("v3.0.0"));
      expect((await checked(dir, options)).unchecked).toMatchObject([
        {
          message: "live: its source could not be downloaded.",
          fix: { summary: expect.not.stringContaining("fetch") },
        },
      ]);
    });

    test("takes a unit's source from a registry", async () => {
      const { requests: _, ...environment } = await registry();
      const at = (version) => ({ "terragrunt.hcl": unit(`tfr://registry.test/acme/app/null?version=${version}`) });
      const dir = repositoryWith(at("1.0.0"));
      commit(dir, at("2.0.0"));
      expect((await checked(dir, { ...ofUnits(environment), recursive: false })).moves).toMatchObject([RENAMED]);
    });

    test("reaches a unit with a remote source through a file that only its inputs read", async () => {
      const code = `variable "keys" { type = set(string) }\n${block("terraform_data.a", "for_each = var.keys")}`;
      const { source } = published({ "1.0.0": { "main.tf": code } });
      const text = `terraform {\n${source("v1.0.0")}\n}\ninputs = jsondecode(file("../keys.json"))\n`;
      const dir = repositoryWith({ "live/terragrunt.hcl": text, "keys.json": '{"keys": ["a", "b"]}' });
      commit(dir, { "keys.json": '{"keys": ["a"]}' });
      expect((await checked(dir, ofUnits())).destroyed).toMatchObject([{ address: 'terraform_data.a["b"]' }]);
    });
  });
}
