import { lstatSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prune, writeFiles as save } from "../../src/index.ts";
import { describeWith } from "../support/binaries.ts";
import { block, plannedChanges, run, stateOf, tfmoved } from "../support/project.ts";
import { describeWithS3, s3Root } from "../support/s3.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const moved = (from, to) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
const holding = (...addresses) => stateOf(Object.fromEntries(addresses.map((address) => [address, {}])));
const read = (dir, name = "moved.tf") => readFileSync(join(dir, name), "utf8");

/** Prunes a folder, and gives the verdict on each block by its source. */
async function pruned(dir, options = {}) {
  const { applied, kept, rewrites } = await prune({ dir, environment: {}, ...options });
  save(rewrites);
  return Object.fromEntries([
    ...applied.map(({ from }) => [from, "applied"]),
    ...kept.map(({ from, reason, states }) => [from, [reason, ...states].join(" ")]),
  ]);
}

const chain = (files = {}) =>
  folderWith({
    "main.tf": block("x_q.d"),
    "moved.tf": [moved("x_q.a", "x_q.b"), moved("x_q.b", "x_q.c"), moved("x_q.c", "x_q.d")].join("\n"),
    "terraform.tfstate": holding("x_q.d"),
    ...files,
  });

describe("which states count", () => {
  const behind = (name) => ({ "x_q.a": "applied", "x_q.b": `pending ${name}`, "x_q.c": `pending ${name}` });
  const listing = JSON.stringify({ version: 1, environments: { eu: { state: "eu.json" } } });

  test("every workspace, whichever is selected", async () => {
    const dir = chain({
      "terraform.tfstate.d/prod/terraform.tfstate": holding("x_q.b"),
      "terraform.tfstate.d/new/x": "",
    });
    expect(await pruned(dir, { environment: { TF_WORKSPACE: "new" } })).toEqual(behind("prod"));
    expect(read(dir)).toBe(`${moved("x_q.b", "x_q.c")}\n${moved("x_q.c", "x_q.d")}`);
  });

  test("every environment, and each given file beside them", async () => {
    const dir = chain({ ".tfmoved.json": listing, "eu.json": holding("x_q.b"), "us.json": holding("x_q.b") });
    expect(await pruned(dir, { state: [join(dir, "us.json")] })).toEqual(behind("eu us.json"));
  });

  const backend = { "backend.tf": 'terraform {\n backend "s3" {}\n}', "saved.json": holding("x_q.b") };
  test("saved states alone, when told so", async () => {
    const dir = chain(backend);
    expect(await pruned(dir, { state: [join(dir, "saved.json")], workspaces: false })).toEqual(behind("saved.json"));
  });

  test.each([
    ["without the state of eu", { ".tfmoved.json": listing }],
    ["without the state of prod", { "terraform.tfstate.d/prod/terraform.tfstate": '{"version": 4, "resou' }],
    ["without the state of qa", { ".tfmoved.json": '{"version": 1, "environments": {"qa": {"workspace": "typo"}}}' }],
    ["Nothing is pruned without the state of default. The state is in the s3 backend", backend],
    ["No state with any object", { "terraform.tfstate": "" }],
    ["forms a cycle", { "more.tf": moved("x_q.d", "x_q.a") }],
    ["different kinds of address", { "more.tf": moved("x_q.e", "module.e") }],
  ])("it refuses: %s", (cause, files) => {
    const dir = chain(files);
    const before = read(dir);
    expect(tfmoved(dir, ["prune", "--write"])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(read(dir)).toBe(before);
  });
});

describe("blocks that others may need", () => {
  const modular = (source) =>
    folderWith({
      "main.tf": `module "m" {\n source = "${source}"\n for_each = var.names\n}\nvariable "names" {}\n`,
      "m/main.tf": `${block("x_q.b")}${block("x_q.d")}${moved("x_q.a", "x_q.b")}${moved("x_q.c", "x_q.d")}`,
      "terraform.tfstate": holding('module.m["x"].x_q.b', 'module.m["x"].x_q.d', 'module.m["y"].x_q.c'),
    });

  test("a local module's go only when asked, and once every instance has applied them", async () => {
    const dir = modular("./m");
    expect(await pruned(dir)).toEqual({ "x_q.a": "shared", "x_q.c": "pending default" });
    expect(await pruned(dir, { modules: true })).toEqual({ "x_q.a": "applied", "x_q.c": "pending default" });
  });

  test("a download's are never touched, and until it is installed it may hold a link", async () => {
    const dir = modular("acme/queue/x");
    writeFiles(dir, { "moved.tf": moved('module.m["y"].x_q.d', "x_q.out") + moved('module.m["x"].x_q.z', "x_q.z") });
    expect(Object.values(await pruned(dir, { modules: true }))).toEqual(["hidden", "hidden"]);
    const installed = { Key: "m", Source: "registry.terraform.io/acme/queue/x", Version: "1.0.0", Dir: "m" };
    writeFiles(dir, { ".terraform/modules/modules.json": JSON.stringify({ Modules: [installed] }) });
    expect(Object.values(await pruned(dir, { modules: true }))).toEqual(["applied", "pending default"]);
    expect(read(dir, "m/main.tf")).toContain("x_q.a");
  });

  test("a file linked from outside is pruned only when asked, and stays a link", async () => {
    const top = folderWith({
      "common.tf": `# Shared\n${moved("x_q.a", "x_q.b")}`,
      "prod/terraform.tfstate": holding("x_q.b"),
    });
    const dir = join(top, "prod");
    symlinkSync("../common.tf", join(dir, "moved.tf"));
    expect(await pruned(dir)).toEqual({ "x_q.a": "shared" });
    await pruned(dir, { modules: true });
    expect([lstatSync(join(dir, "moved.tf")).isSymbolicLink(), read(top, "common.tf")]).toEqual([true, "# Shared\n"]);
  });

  test("a file that two modules share keeps what either needs", async () => {
    const dir = chain({
      "main.tf": 'module "m" { source = "./m" }',
      "terraform.tfstate": holding("x_q.d", "module.m.x_q.c"),
    });
    mkdirSync(join(dir, "m"));
    symlinkSync("../moved.tf", join(dir, "m/moved.tf"));
    expect(Object.values(await pruned(dir))).toEqual(["shared", "shared", "pending default"]);
    await pruned(dir, { modules: true });
    expect(read(dir)).toBe(moved("x_q.c", "x_q.d"));
  });
});

describe("the rest of a file stays byte for byte", () => {
  const [GO, ALSO, STAY] = [moved("x_q.a", "x_q.b"), moved("x_q.y", "x_q.z"), moved("x_q.old", "x_q.new")];
  const heredoc = `locals {\n  text = <<-EOT\n${GO}  EOT\n}\n/*\n${GO}*/\n`;
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const [go, stay] = ['{"from": "x_q.a", "to": "x_q.b"}', '{"from": "x_q.old", "to": "x_q.new"}'];

  test.each([
    ["moved.tf", `${GO}\n${ALSO}`, ""],
    ["moved.tf", `${GO}\n${STAY}\n${ALSO}`, STAY],
    ["moved.tf", `${STAY}\n${GO}\n\n${ALSO}\n# End`, `${STAY}\n# End`],
    ["moved.tf", `# Why\n${GO}\n${STAY}`, `# Why\n\n${STAY}`],
    ["moved.tf", `${STAY}\n${GO.trim()}`, STAY],
    ["moved.tf", `/* a */ ${GO.trim()} # b\n${STAY}`, `/* a */  # b\n${STAY}`],
    ["moved.tf", `${heredoc}${GO}`, heredoc],
    ["moved.tf", windows(`# São 日本 😀\n\n${GO}\n${STAY}`), windows(`# São 日本 😀\n\n${STAY}`)],
    ["moved.tf", windows(`${GO}\n${STAY}`), windows(STAY)],
    ["moved.tf.json", `{"//": "é😀", "moved": [ ${go},\n  ${stay},\n  ${go} ]}`, `{"//": "é😀", "moved": [ ${stay} ]}`],
    ["moved.tf.json", windows(`{"moved": [\n${go}\n]}\n`), windows('{"moved": []}\n')],
    ["moved.tf.json", `[{"moved": ${stay}}, {"moved": ${go}}]`, `[{"moved": ${stay}}, {"moved": []}]`],
    ["moved.tf.json", `{"moved": ${go}, "moved": ${stay}}`, `{"moved": [], "moved": ${stay}}`],
  ])("%s %j", async (name, before, after) => {
    const dir = folderWith({ [name]: before, "terraform.tfstate": holding("x_q.b", "x_q.old") });
    await pruned(dir);
    expect(read(dir, name)).toBe(after);
  });
});

test("the command lists, and deletes only with --write", () => {
  const json = `{"moved": [\n{"from": "x_q.x", "to": "x_q.y"},\n{"from": "x_q.y", "to": "x_q.z"}\n]}`;
  const dir = chain({ "terraform.tfstate": holding("x_q.c", "x_q.y"), "more.tf.json": json });
  expect(JSON.parse(tfmoved(dir, ["prune", "--format", "json"]).stdout)).toMatchObject({
    states: [{ name: "default", objects: 2 }],
    applied: [2, 1, 6].map((line) => ({ line })),
    kept: [
      { from: "x_q.y", to: "x_q.z", file: "more.tf.json", line: 3, reason: "pending", states: ["default"] },
      { from: "x_q.c", to: "x_q.d", file: "moved.tf", line: 11, reason: "pending", states: ["default"] },
    ],
  });
  expect(tfmoved(dir, ["prune", "--write"]).stdout).toContain("Deleted 3 blocks from more.tf.json, moved.tf.");
  expect(tfmoved(dir, ["prune"]).stdout).toContain("There is nothing to prune.");
});

for (const binary of ["terraform", "tofu"]) {
  describeWith(binary, "a pruned configuration", () => {
    test("plans as before in every workspace", async () => {
      const data = (name, ...lines) => block(`terraform_data.${name}`, ...lines);
      const step = (from, to) => moved(`terraform_data.${from}`, `terraform_data.${to}`);
      const call = (name) => `module "${name}" { source = "./m" }\n`;
      const dir = folderWith({ "main.tf": data("b") + data("n") + call("new"), "m/main.tf": data("r") });
      run(binary, dir, "init");
      run(binary, dir, "apply", "-auto-approve");
      run(binary, dir, "workspace", "new", "prod");
      writeFiles(dir, { "main.tf": data("a") + data("n") + call("new") });
      run(binary, dir, "apply", "-auto-approve");

      const needed = [step("a", "b"), step("b", "c"), step("m", "n")].join("\n");
      writeFiles(dir, {
        "main.tf": data("c") + data("n", "count = 1") + call("new"),
        "moved.tf": `${step("first", "a")}\n${needed}\n${moved("module.old", "module.new")}`,
        "more.tf.json": '{"moved": {"from": "terraform_data.x", "to": "terraform_data.y"}}',
      });
      const plans = () =>
        ["default", "prod"].map((workspace) => {
          run(binary, dir, "workspace", "select", workspace);
          return plannedChanges(binary, dir).map(({ address, previous_address, change }) => [
            address,
            previous_address,
            change.actions,
          ]);
        });
      const before = plans();
      expect(await pruned(dir, { binary })).toMatchObject({
        "terraform_data.a": "pending prod",
        "terraform_data.b": "pending default prod",
        "terraform_data.m": "suppresses default prod",
      });
      expect([read(dir), read(dir, "more.tf.json")]).toEqual([needed, '{"moved": []}']);
      expect(plans()).toEqual(before);

      writeFiles(dir, { "moved.tf": needed.replace(step("m", "n"), "") });
      expect(plans()).not.toEqual(before);
    });
  });
}

describeWith("terragrunt", "a unit", () => {
  test("has its own file pruned rather than the copy, and its source's only when asked", async () => {
    const top = folderWith({
      "source/main.tf": `terraform {\n backend "local" {}\n}\n${block("terraform_data.b")}${block("terraform_data.d")}`,
      "source/history.tf": moved("terraform_data.c", "terraform_data.d"),
      "unit/moved.tf": moved("terraform_data.a", "terraform_data.b"),
      "unit/terragrunt.hcl": 'terraform {\n source = "../source"\n}\n',
    });
    const dir = join(top, "unit");
    run("terragrunt", dir, "run", "--non-interactive", "--", "apply", "-auto-approve");
    const verdicts = await pruned(dir, { environment: process.env });
    expect(verdicts).toEqual({ "terraform_data.a": "applied", "terraform_data.c": "shared" });
    expect([read(dir), read(top, "source/history.tf").length > 0]).toEqual(["", true]);
  });
});

describeWithS3("terraform", "a remote backend", () => {
  test("has each of its workspaces read", async () => {
    const dir = await s3Root("terraform", { "main.tf": block("terraform_data.a") });
    run("terraform", dir, "apply", "-auto-approve");
    run("terraform", dir, "workspace", "new", "staging");
    writeFiles(dir, {
      "main.tf": block("terraform_data.b"),
      "moved.tf": moved("terraform_data.a", "terraform_data.b"),
    });
    run("terraform", dir, "apply", "-auto-approve");
    expect(await pruned(dir, { environment: process.env })).toEqual({ "terraform_data.a": "pending default" });
  });
});
