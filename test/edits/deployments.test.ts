import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { prune, suggest, verify } from "../../src/index.ts";
import { describeWith } from "../support/binaries.ts";
import { checked } from "../support/check.ts";
import { commit, GIT_ENVIRONMENT, git, repositoryWith } from "../support/git.ts";
import { block, run, stateOf, tfmoved, write } from "../support/project.ts";
import { writeFiles } from "../support/workspace.ts";

const [ALICE, BOB, CAROL] = ["alice-smith", "bob-jones", "carol-white"];
const USERS = 'variable "users" { type = list(string) }\n';
const byIndex = (list = "var.users") => block("x_user.u", `count = length(${list})`, `name = ${list}[count.index]`);
const byKey = (list = "var.users") => block("x_user.u", `for_each = toset(${list})`, "name = each.key");
const named = (label) => block(`x_db.${label}`, 'name = "orders-db"');
const given = (users) => `users = ${JSON.stringify(users)}\n`;
const call = (users) => `module "m" {\nsource = "../modules/m"\n${given(users)}}\n`;

/** Each state is one of its own. */
function state(lineage, users, prefix = "", more = {}) {
  const objects = users.map((name, index) => [`${prefix}x_user.u[${index}]`, { name, id: `${lineage}/${name}` }]);
  return stateOf({ ...Object.fromEntries(objects), ...more }).replace('"test"', JSON.stringify(lineage));
}

async function suggested(top, dir, options = {}) {
  const report = await suggest({ dir: join(top, dir), environment: GIT_ENVIRONMENT, ...options });
  return {
    report,
    blocks: report.blocks.map(({ file, from, to }) => `${relative(top, file)} ${from} ${to}`),
    scripts: report.scripts.map(({ environment }) => environment),
    oldSides: Object.fromEntries(report.deployments.map(({ name, oldSide }) => [name, oldSide])),
    elsewhere: report.elsewhere.map(({ name }) => name),
  };
}

describe("workspaces", () => {
  const workspaces = (prod) => {
    const top = repositoryWith();
    writeFiles(top, {
      "main.tf": USERS + byKey(),
      "dev.tfvars": given([ALICE, BOB]),
      "prod.tfvars": given(prod),
      "terraform.tfstate.d/dev/terraform.tfstate": state("dev", [ALICE, BOB]),
      "terraform.tfstate.d/prod/terraform.tfstate": state("prod", prod),
    });
    return top;
  };

  test("are all read, each with its variable file, and get one set of blocks", async () => {
    expect(await suggested(workspaces([ALICE, BOB, CAROL]), ".")).toMatchObject({
      oldSides: { dev: "state", prod: "state" },
      blocks: [ALICE, BOB, CAROL].map((name, index) => `moved.tf x_user.u[${index}] x_user.u["${name}"]`),
      scripts: [],
    });
  });

  test("are reported together where they agree", () => {
    const { stdout } = tfmoved(workspaces([ALICE, BOB, CAROL]), ["suggest"]);
    expect(stdout).toContain("Compared with the state: dev, prod");
    expect(stdout).toMatch(/^Moves \(3\)\n {2}x_user.u\[0\] →/m);
    expect(stdout).toContain(`  prod: x_user.u[2] → x_user.u["${CAROL}"]`);
  });

  test("that a flag leaves out still keep a block from being written, and are named", async () => {
    const result = await suggested(workspaces([BOB, ALICE]), ".", { workspace: "dev" });
    expect(result).toMatchObject({ blocks: [], scripts: [undefined], elsewhere: ["prod"] });
  });
});

test("a rename is written although another workspace's keys are unknown", async () => {
  const top = repositoryWith();
  const stored = (name) => state(name, [], "", { [`x_user.old["${ALICE}"]`]: { name: ALICE } });
  writeFiles(top, {
    "main.tf": USERS + byKey(),
    "dev.tfvars": given([ALICE]),
    "terraform.tfstate.d/dev/terraform.tfstate": stored("dev"),
    "terraform.tfstate.d/review-12/terraform.tfstate": stored("review"),
  });
  expect(await suggested(top, ".")).toMatchObject({ blocks: ["moved.tf x_user.old x_user.u"], scripts: [] });
});

test("a workspace that began as a copy of another's state still counts", async () => {
  const top = repositoryWith();
  writeFiles(top, {
    "main.tf": USERS + byKey(),
    "dev.tfvars": given([ALICE, BOB]),
    "prod.tfvars": given([BOB, ALICE]),
    "terraform.tfstate.d/dev/terraform.tfstate": state("one", [ALICE, BOB]),
    "terraform.tfstate.d/prod/terraform.tfstate": state("one", [BOB, ALICE]),
  });
  expect((await suggested(top, ".", { workspace: "dev" })).blocks).toEqual([]);
});

describe("a deployment whose state is not at hand", () => {
  const files = (code, prod) => ({
    ".gitignore": "*.tfstate\n",
    "main.tf": `terraform {\nbackend "local" {}\n}\n${USERS}${code}`,
    "dev.tfbackend": 'path = "dev.tfstate"\n',
    "dev.tfvars": given([ALICE, BOB]),
    "dev.tfstate": state("dev", [ALICE, BOB], "", { "x_db.old": { name: "orders-db" } }),
    "prod.tfbackend": 'path = "prod.tfstate"\n',
    "prod.tfvars": given(prod),
  });
  const refactored = (prod, history) => {
    const top = repositoryWith(history === "none" ? undefined : files(byIndex() + named("old"), prod));
    (history === "committed" ? commit : writeFiles)(top, files(byKey() + named("new"), prod));
    return top;
  };
  const RENAME = "moved.tf x_db.old x_db.new";

  test.each(["uncommitted", "committed"])("is stood in for by the old code, when the change is %s", async (history) => {
    const agreeing = await suggested(refactored([ALICE, BOB], history), ".");
    expect(agreeing).toMatchObject({ oldSides: { dev: "state", prod: "base" }, scripts: [], elsewhere: [] });
    expect(agreeing.blocks).toHaveLength(3);
    expect(await suggested(refactored([BOB, ALICE], history), ".")).toMatchObject({
      blocks: [RENAME],
      scripts: ["dev"],
      elsewhere: ["prod"],
    });
  });

  test("does not get the state of the one that the folder is initialized for", async () => {
    const top = refactored([ALICE, BOB], "uncommitted");
    const backend = { type: "local", config: { path: "dev.tfstate", workspace_dir: null } };
    writeFiles(top, { ".terraform/terraform.tfstate": JSON.stringify({ version: 3, backend }) });
    expect((await suggested(top, ".")).oldSides).toEqual({ dev: "state", prod: "base" });
  });

  test("is stood in for after another has moved, and is not sent for a script that it has", async () => {
    const top = refactored([BOB, ALICE], "uncommitted");
    write((await suggested(top, ".")).report, top);
    rmSync(join(top, "dev.tfstate"));
    const moved = Object.fromEntries([ALICE, BOB].map((name) => [`x_user.u["${name}"]`, { name }]));
    writeFiles(top, { "prod.tfstate": state("prod", [], "", moved) });
    expect(await suggested(top, ".")).toMatchObject({ oldSides: { dev: "base", prod: "state" } });
    writeFiles(top, { "prod.tfstate": state("prod", [BOB, ALICE]) });
    expect(await suggested(top, ".")).toMatchObject({ blocks: [], scripts: ["prod"], elsewhere: [] });
  });

  test("allows only a rename without the old code, and the report says why and what to do", async () => {
    const top = refactored([ALICE, BOB], "none");
    expect(await suggested(top, ".")).toMatchObject({
      oldSides: { prod: "unknown" },
      blocks: [RENAME],
      scripts: ["dev"],
    });
    const { stdout } = tfmoved(top, ["suggest"], { env: GIT_ENVIRONMENT });
    expect(stdout).toContain("Moves that need a script, since the keys may differ in prod");
    expect(stdout).toContain("terraform init -backend-config=prod.tfbackend");
  });

  test("is named by check, which then does not say that it passed", () => {
    const top = repositoryWith();
    writeFiles(top, files(byIndex() + named("old"), [ALICE]));
    const { stdout, status } = tfmoved(top, ["check"], { env: GIT_ENVIRONMENT });
    expect(status).toBe(0);
    expect(stdout).toMatch(/prod/);
    expect(stdout).not.toContain("Passed");
  });

  test("keeps prune from deleting a block, until its state is named", async () => {
    const top = repositoryWith();
    const applied = (lineage) => state(lineage, [], "", { "x_db.new": {} });
    writeFiles(top, {
      ...files(`${named("new")}moved {\nfrom = x_db.old\nto = x_db.new\n}\n`, []),
      "dev.tfstate": applied("dev"),
      "saved.json": applied("prod"),
    });
    expect(await prune({ dir: top })).toMatchObject({ applied: [], kept: [{ reason: "unread", states: ["prod"] }] });
    expect(await prune({ dir: top, state: [join(top, "saved.json")] })).toMatchObject({ applied: [{}], kept: [] });
  });
});

describe("a shared module", () => {
  const shared = (code, more = {}) => {
    const top = repositoryWith();
    const db = { "module.m.x_db.old": { name: "orders-db" } };
    writeFiles(top, {
      "modules/m/main.tf": USERS + code,
      "a/main.tf": call([ALICE, BOB]),
      "a/terraform.tfstate": state("a", [ALICE, BOB], "module.m.", db),
      "b/main.tf": call([CAROL]),
      "b/terraform.tfstate": state("b", [CAROL], "module.m.", db),
      ...more,
    });
    return top;
  };

  test("gets a rename once, and each caller its keys", async () => {
    const top = shared(byKey() + named("new"));
    const { blocks, report } = await suggested(top, ".", { recursive: true });
    expect(blocks.toSorted()).toEqual([
      `a/moved.tf module.m.x_user.u[0] module.m.x_user.u["${ALICE}"]`,
      `a/moved.tf module.m.x_user.u[1] module.m.x_user.u["${BOB}"]`,
      `b/moved.tf module.m.x_user.u[0] module.m.x_user.u["${CAROL}"]`,
      "modules/m/moved.tf x_db.old x_db.new",
    ]);
    write(report, top);
    expect((await suggested(top, ".", { recursive: true })).report.moves).toEqual([]);
  });

  test("has its other callers named, if they need moves of their own", async () => {
    expect((await suggested(shared(byIndex() + named("new")), "a")).elsewhere).toEqual([]);
    const top = shared(byKey() + named("new"));
    expect(tfmoved(join(top, "a"), ["suggest"]).stdout).toMatch(
      /also runs in b\..*\n +tfmoved suggest --recursive \.\. --write/,
    );
  });

  test("has a caller named in which a block has moved that is switched off here", async () => {
    const db = block("x_db.new", "count = length(var.users) == 1 ? 1 : 0", 'name = "orders-db"');
    const top = shared(db, {
      "a/terraform.tfstate": state("a", [], "", { "x_other.gone": {} }),
      "b/terraform.tfstate": state("b", [], "", { "module.m.x_db.old[0]": { name: "orders-db" } }),
    });
    expect(await suggested(top, "a")).toMatchObject({ blocks: [], elsewhere: ["b"] });
  });

  test("has such a caller named once the change is committed, though its state is not at hand", async () => {
    const db = (label) => block(`x_db.${label}`, "count = length(var.users) == 1 ? 1 : 0", 'name = "orders-db"');
    const top = shared(db("old"), {
      "a/terraform.tfstate": state("a", []),
      "b/backend.tf": 'terraform {\n  backend "s3" {}\n}\n',
    });
    rmSync(join(top, "b/terraform.tfstate"));
    commit(top);
    commit(top, { "modules/m/main.tf": USERS + db("new") });
    expect(await suggested(top, "a")).toMatchObject({ blocks: [], elsewhere: ["b"] });
  });

  test.each([
    ['jsondecode(file("${path.root}/users.json"))', ""],
    ['jsondecode(file("users.json"))', ""],
    ["local.all[terraform.workspace]", `locals { all = { default = ${JSON.stringify([ALICE, BOB])} } }\n`],
  ])("takes no keys that come from %s", async (list, more) => {
    const top = shared(byKey(list) + named("old") + more, {
      "a/users.json": JSON.stringify([ALICE, BOB]),
      "b/main.tf": "",
    });
    expect((await suggested(top, "a")).blocks.map((each) => each.split(" ")[0])).toEqual(["a/moved.tf", "a/moved.tf"]);
  });

  test("leaves to the caller a rename that is wrong for another", async () => {
    const variant = (label, size) =>
      block(`x_db.${label}`, `count = length(var.users) == ${size} ? 1 : 0`, 'name = "orders-db"');
    const db = { "module.m.x_db.old[0]": { name: "orders-db" } };
    const top = shared(variant("large", 2) + variant("small", 1), {
      "a/terraform.tfstate": state("a", [], "", db),
      "b/terraform.tfstate": state("b", [], "", db),
    });
    expect((await suggested(top, "a")).blocks).toEqual(["a/moved.tf module.m.x_db.old module.m.x_db.large"]);
  });

  test("is pruned only when every caller has applied the block", async () => {
    const top = shared(`${named("new")}moved {\nfrom = x_db.old\nto = x_db.new\n}\n`, {
      "a/terraform.tfstate": state("a", [], "", { "module.m.x_db.new": {} }),
    });
    expect(await prune({ dir: join(top, "a"), modules: true })).toMatchObject({
      applied: [],
      kept: [{ reason: "pending", states: ["b"] }],
    });
  });

  test("does not pass an object from one of its deployments to another", async () => {
    const top = shared(byKey() + named("old"), {
      "a/main.tf": call([]),
      "a/terraform.tfstate": state("a", [], "", { [`module.m.x_user.u["${CAROL}"]`]: { name: CAROL } }),
      "b/terraform.tfstate": state("b", []),
    });
    expect((await suggested(top, ".", { dir: ["a", "b"].map((root) => join(top, root)) })).report.moves).toEqual([]);
  });
});

test("a split in one workspace is followed by the command for the other", () => {
  const top = repositoryWith();
  writeFiles(top, { "app/main.tf": "", "net/main.tf": named("main") });
  for (const name of ["dev", "prod"])
    writeFiles(top, {
      [`app/terraform.tfstate.d/${name}/terraform.tfstate`]: state(name, [], "", {
        "x_db.main": { name: "orders-db" },
      }),
    });
  const { stdout } = tfmoved(top, ["suggest", "app", "net", "--workspace", "dev"]);
  expect(stdout).toMatch(/Move the same objects in app@prod:.*tfmoved suggest app net --workspace prod --write/s);
});

test("a file that another root links to takes only what is right for both", async () => {
  const top = repositoryWith();
  for (const [root, users] of [
    ["a", [ALICE, BOB]],
    ["b", [BOB, ALICE]],
  ])
    writeFiles(join(top, root), {
      "main.tf": USERS + byKey(),
      "terraform.tfvars": given(users),
      "terraform.tfstate": state(root, users),
    });
  writeFiles(top, { "a/moved.tf": "" });
  symlinkSync("../a/moved.tf", join(top, "b/moved.tf"));
  expect(await suggested(top, "a")).toMatchObject({ blocks: [], scripts: [undefined], elsewhere: ["b"] });
});

test("a rename that one deployment proves is not asked in another", async () => {
  const top = repositoryWith();
  writeFiles(top, {
    "main.tf": `variable "name" {}\n${block("x_db.new", "name = var.name", "size = 1")}`,
    "dev.tfvars": 'name = "orders-db"\n',
    "prod.tfvars": "name = null\n",
    "terraform.tfstate.d/dev/terraform.tfstate": state("dev", [], "", { "x_db.old": { name: "orders-db", size: 1 } }),
    "terraform.tfstate.d/prod/terraform.tfstate": state("prod", [], "", { "x_db.old": { name: null, size: 1 } }),
  });
  const { report, blocks } = await suggested(top, ".");
  expect(blocks).toEqual(["moved.tf x_db.old x_db.new"]);
  expect(report.questions).toEqual([]);
});

describe("Terragrunt units of one source, against a base", () => {
  const units = () => {
    const unit = (users) => `terraform { source = "../../modules//m" }\ninputs = {\n${given(users)}}\n`;
    return repositoryWith({
      "modules/m/main.tf": USERS + byIndex() + named("old"),
      "live/dev/terragrunt.hcl": unit([ALICE]),
      "live/prod/terragrunt.hcl": unit([BOB]),
    });
  };

  test("get a rename in the source, and their keys in files that do not hide it", async () => {
    const top = units();
    writeFiles(top, { "modules/m/main.tf": USERS + byKey() + named("new") });
    const { blocks, report } = await suggested(top, ".", { recursive: true, base: "HEAD" });
    expect(blocks.toSorted()).toEqual([
      `live/dev/moved-unit.tf x_user.u[0] x_user.u["${ALICE}"]`,
      `live/prod/moved-unit.tf x_user.u[0] x_user.u["${BOB}"]`,
      "modules/m/moved.tf x_db.old x_db.new",
    ]);
    write(report, top);
    expect(await checked(top, { recursive: true, base: "HEAD" })).toMatchObject({
      passed: true,
      roots: ["live/dev", "live/prod"],
    });
  });

  test("are reached by their own inputs", async () => {
    const top = units();
    const file = join(top, "live/prod/terragrunt.hcl");
    writeFiles(top, { "live/prod/terragrunt.hcl": readFileSync(file, "utf8").replace("[", `["${CAROL}", `) });
    expect(await checked(top, { recursive: true, base: "HEAD" })).toMatchObject({
      passed: false,
      roots: ["live/prod"],
    });
  });
});

describe("check against a base", () => {
  test.each([
    [
      "a variable file",
      { "main.tf": USERS + byIndex(), "dev.tfvars": given([]), "prod.tfvars": given([ALICE, BOB]) },
      "prod.tfvars",
    ],
    [
      "a workspace's row",
      {
        "main.tf": `locals { all = { default = [], prod = ["${ALICE}","${BOB}"] } }\n${byIndex("local.all[terraform.workspace]")}`,
      },
      "main.tf",
    ],
    [
      "a file with a computed name",
      {
        "app/main.tf": `locals {\nname = "../data/users"\nall = jsondecode(file("\${local.name}.json"))\n}\n${byIndex("local.all")}`,
        "data/users.json": JSON.stringify([ALICE, BOB]),
      },
      "data/users.json",
    ],
  ])("fails when a list shifts in %s", async (_, files, file) => {
    const top = repositoryWith(files);
    writeFiles(top, { [file]: files[file].replace(`"${ALICE}",`, "") });
    expect(await checked(top, { recursive: true, base: "HEAD" })).toMatchObject({
      findings: [{ rule: "missing-move" }],
    });
  });

  test("takes a new environment for new", async () => {
    const top = repositoryWith({
      "main.tf": `variable "users" { default = ["${BOB}", "${ALICE}"] }\n${byIndex()}`,
      "dev.tfvars": given([ALICE, BOB]),
      "prod.tfvars": given([]),
    });
    writeFiles(top, { "test.tfvars": given([ALICE]) });
    expect(await checked(top, { base: "HEAD" })).toMatchObject({ passed: true, deletions: [] });
  });

  test("follows a root module into its new folder", async () => {
    const backend = 'terraform {\nbackend "s3" {\nbucket = "states"\nkey = "orders"\n}\n}\n';
    const top = repositoryWith({ "prod/backend.tf": backend, "prod/main.tf": named("old") });
    git(top, "mv", "prod", "production");
    writeFiles(top, { "production/main.tf": named("new") });
    expect(await checked(top, { recursive: true, base: "HEAD" })).toMatchObject({
      found: ["missing-move production/main.tf:1"],
      warnings: [],
    });
  });
});

describeWith("terraform", "verify", () => {
  const item = (label, name = "orders-db") => block(`terraform_data.${label}`, `triggers_replace = "${name}"`);

  test("plans each workspace, and fails on a question whose object would be destroyed", async () => {
    const top = repositoryWith({ "main.tf": item("a") + item("b") });
    for (const name of ["dev", "prod"]) {
      run("terraform", top, "workspace", "new", name);
      run("terraform", top, "apply", "-auto-approve");
    }
    writeFiles(top, { "main.tf": item("x") + item("y") });
    const { passed, verified, moves } = await verify({ dir: top });
    expect({ passed, verified }).toEqual({ passed: false, verified: ["dev", "prod"] });
    expect(moves.map(({ kind, environment }) => `${environment} ${kind}`)).toEqual(
      ["dev", "dev", "prod", "prod"].map((name) => `${name} unanswered`),
    );
  });

  test("fails in both root modules until the script between them has run", async () => {
    const top = repositoryWith({
      "app/main.tf": item("db") + item("web", "shop-web"),
      "net/main.tf": item("vpc", "core-net"),
    });
    const roots = ["app", "net"].map((root) => join(top, root));
    for (const root of roots) run("terraform", root, "apply", "-auto-approve");
    writeFiles(top, { "app/main.tf": item("web", "shop-web"), "net/main.tf": item("vpc", "core-net") + item("db") });
    write(await suggest({ dir: roots }), top);
    expect(existsSync(join(top, "tfmoved-move.sh"))).toBe(true);
    for (const dir of roots)
      expect(await verify({ dir })).toMatchObject({ passed: false, moves: [{ script: "tfmoved-move.sh" }] });
    run("sh", top, "tfmoved-move.sh");
    for (const dir of roots) expect(await verify({ dir })).toMatchObject({ passed: true, moves: [] });
  });
});

test("a lone variable file is asked about, until it is named or listed for the state", async () => {
  const top = repositoryWith();
  const files = { "main.tf": USERS + byKey(), "prod.tfvars": given([ALICE]) };
  writeFiles(top, { ...files, "terraform.tfstate": state("own", [ALICE]) });
  expect((await suggested(top, ".")).report).toMatchObject({
    moves: [],
    questions: [{ needs: expect.arrayContaining([{ kind: "var-file", name: "prod.tfvars" }]) }],
  });
  const blocks = [`moved.tf x_user.u[0] x_user.u["${ALICE}"]`];
  expect(await suggested(top, ".", { variables: [{ file: join(top, "prod.tfvars") }] })).toMatchObject({ blocks });
  tfmoved(top, ["deployments", "--write"]);
  expect(await suggested(top, ".")).toMatchObject({ blocks });
});
