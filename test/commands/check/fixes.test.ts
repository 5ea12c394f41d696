import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAnswerFlag, suggest } from "../../../src/index.ts";
import { describeWith } from "../../support/binaries.ts";
import { change, checked, moved } from "../../support/check.ts";
import { commit, GIT_ENVIRONMENT } from "../../support/git.ts";
import { block, FIXTURES, outcome, plannedChanges, project, run, writeUnjudged } from "../../support/project.ts";
import { folderWith, writeFiles } from "../../support/workspace.ts";

const STRICT = { failOn: ["destroy", "unchecked"] };

function waive(dir, { file, id }) {
  const settings = existsSync(join(dir, file)) ? JSON.parse(readFileSync(join(dir, file), "utf8")) : { version: 1 };
  const waivers = [...(settings.waivers ?? []), { id, reason: "Reviewed." }];
  writeFiles(dir, { [file]: JSON.stringify({ ...settings, waivers }) });
}

/** Does what the fixes say: the blocks of each, or else its command, or else its waiver. */
async function follow(findings, dir, options) {
  const commands = [];
  for (const { fix, message } of findings) {
    if (fix.blocks) appendFileSync(join(dir, fix.blocks.file), `\n${fix.blocks.text}`);
    else if (fix.command) commands.push(fix.command);
    else waive(dir, fix.waiver ?? expect.fail(`There is no way past: ${message}`));
  }
  if (commands.length === 0) return;
  const flags = commands.join(" ").matchAll(/--(move|destroy) ((?:'[^']*'|\\'|[^\s'])+)/g);
  const unquoted = (word) => word.replace(/'([^']*)'|\\(')/g, "$1$2");
  const answers = Array.from(flags, ([, kind, word]) => parseAnswerFlag(kind, unquoted(word), dir));
  const suggestion = await suggest({ dir, environment: GIT_ENVIRONMENT, ...options, answers });
  writeUnjudged(suggestion, dir);
  for (const { file, text } of suggestion.settings) writeFileSync(file, text);
}

/** Follows the fixes until none is left. Each has to clear its own finding. */
async function mend(dir, options) {
  const followed = new Set();
  for (;;) {
    const report = await checked(dir, { ...options, ...STRICT });
    if (report.passed) return report;
    // One answer may settle other questions, and the moves decide what is deleted or replaced.
    const ofRule = (name) => report.findings.filter(({ rule }) => rule === name);
    const rounds = [
      ofRule("open-question").slice(0, 1),
      ofRule("missing-move"),
      ofRule("unevaluated-block"),
      report.findings,
    ];
    const findings = rounds.find((round) => round.length > 0);
    for (const { message, addresses } of findings) {
      expect(followed, "A fix has left its finding").not.toContain(message + addresses);
      followed.add(message + addresses);
    }
    await follow(findings, dir, options);
  }
}

const cases = readdirSync(join(FIXTURES, "refactorings")).map((name) => {
  const path = join(FIXTURES, "refactorings", name);
  return { name, path, varFiles: [], ...JSON.parse(readFileSync(join(path, "case.json"), "utf8")) };
});

function copyOf({ path, varFiles }) {
  const dir = folderWith();
  cpSync(join(path, "after"), dir, { recursive: true });
  return { dir, variables: varFiles.map((file) => ({ file: join(dir, file) })) };
}

describe("doing what each fix says makes the strictest check pass", () => {
  test.each(cases)("$name, against the state", async (fixture) => {
    const { dir, variables } = copyOf(fixture);
    cpSync(join(fixture.path, "terraform.tfstate"), join(dir, "terraform.tfstate"));
    await mend(dir, { variables });
  });

  test.each(cases.filter(({ path }) => existsSync(join(path, "before"))))("$name, against a base", async (fixture) => {
    const { dir, variables } = copyOf(fixture);
    await mend(dir, { variables, base: join(fixture.path, "before") });
  });
});

const REQUIRED = 'variable "names" {}\n';
const keyed = (key) => REQUIRED + block("x_user.all", `for_each = { for name in var.names : ${key} => name }`);
const registry = (version) => `module "vpc" {\nsource = "acme/vpc/aws"\nversion = "${version}"\n}\n`;
const bucket = (name) => block(`aws_s3_bucket.${name}`, 'bucket = "acme-logs"');

test.each([
  ["different keys", keyed("name"), keyed("lower(name)")],
  ["a version bump", registry("1.0.0"), registry("2.0.0")],
  ["a resource that a new module may hold", bucket("a"), registry("1.0.0")],
  ["a module that a new resource may come from", registry("1.0.0"), block("aws_vpc.main")],
  ["a base that does not parse", "resource {", bucket("a")],
])("the fix for what cannot be evaluated clears it: %s", async (_, before, after) => {
  const [dir, options] = [change(before, after), { base: "HEAD~1" }];
  expect((await checked(dir, { ...options, ...STRICT })).passed).toBe(false);
  await mend(dir, options);
});

test("a waiver lasts through other edits, and does not cover the next change", async () => {
  const dir = change(keyed("name"), keyed("lower(name)"));
  waive(dir, (await checked(dir, { base: "HEAD~1" })).findings[0].fix.waiver);
  writeFiles(dir, { "main.tf": `# Users\n${bucket("a")}${keyed("lower( name )")}` });
  expect(await checked(dir, { base: "HEAD~1" })).toMatchObject({ passed: true, waived: [{ reason: "Reviewed." }] });

  commit(dir);
  writeFiles(dir, { "main.tf": keyed("name") + bucket("a") });
  expect(await checked(dir, { base: "HEAD" })).toMatchObject({ rules: ["unevaluated-block"], waived: [] });
});

const users = (...names) =>
  `locals { names = ${JSON.stringify(names.map((name) => `${name}-0417`))} }\n` +
  block("terraform_data.user", "count = length(local.names)", "triggers_replace = local.names[count.index]");

test("a script is a reminder for its own change, and for no later one that makes the same moves", async () => {
  const dir = change(users("ann", "bob"), users("bob", "ann"));
  const { reminders } = await mend(dir, { base: "HEAD~1" });
  expect(reminders).toMatchObject([{ place: { file: "tfmoved-move.sh" } }]);

  commit(dir);
  writeFiles(dir, { "main.tf": users("ann", "bob") });
  expect(await checked(dir, { base: "HEAD" })).toMatchObject({ passed: false, reminders: [] });
});

test("a script that makes other moves settles nothing", async () => {
  const dir = change(users("ann", "bob", "cyd"), users("bob", "ann", "cyd"));
  await mend(dir, { base: "HEAD~1" });
  writeFiles(dir, { "main.tf": users("bob", "cyd", "ann") });
  expect(await checked(dir, { base: "HEAD~1" })).toMatchObject({ passed: false, reminders: [] });
});

describe("what else a refactoring breaks", () => {
  const stored = { "aws_s3_bucket.old": { id: "acme-logs", bucket: "acme-logs" } };
  const condition = (kind) => `${kind} {\ncondition = aws_s3_bucket.old.id != ""\nerror_message = "No."\n}`;

  test.each([
    ["an output", 'output "id" {\n\nvalue = aws_s3_bucket.old.id\n}'],
    ["a check", `check "alive" {\n${condition("assert")}\n}`],
    ["a precondition", `output "one" {\n${condition("precondition")}\nvalue = 1\n}`],
    ["a validation", `variable "one" {\n${condition("validation")}\n}`],
    ["an import", 'import {\nid = "acme-logs"\nto = aws_s3_bucket.old\n}'],
    ["a depends_on", block("x_job.a", "", "depends_on = [aws_s3_bucket.old]")],
    ["a provider", 'provider "x" {\n\nurl = aws_s3_bucket.old.id\n}'],
  ])("a stale reference in %s has its line and the new name", async (_, text) => {
    const files = {
      "main.tf": bucket("new") + moved("aws_s3_bucket.old", "aws_s3_bucket.new"),
      "more.tf": `${text}\n`,
    };
    const { found, findings } = await checked(project(stored, files));
    expect([found, findings[0].fix.summary]).toEqual([
      ["stale-reference more.tf:3"],
      expect.stringContaining("now aws_s3_bucket.new"),
    ]);
  });

  test("suggest names the new address from its own moves", async () => {
    const { warnings } = await outcome(
      project(stored, `${bucket("new")}output "id" { value = aws_s3_bucket.old.id }\n`),
    );
    expect(warnings).toMatchObject([{ place: { line: 4 }, remedy: expect.stringContaining("now aws_s3_bucket.new") }]);
  });

  test("a check's own data source is declared", async () => {
    const text =
      'check "up" {\ndata "http" "site" {}\nassert {\ncondition = data.http.site.ok\nerror_message = "No."\n}\n}\n';
    expect((await checked(project({}, text))).found).toEqual([]);
  });

  test("an object that its block moves into a replacement is named, and fails --fail-on destroy", async () => {
    const text =
      block("aws_s3_bucket.new", 'bucket = "acme-journal"') + moved("aws_s3_bucket.old", "aws_s3_bucket.new");
    const dir = project(stored, text);
    const replaced = [{ address: "aws_s3_bucket.new", from: "aws_s3_bucket.old", attributes: ["bucket"] }];
    expect(await checked(dir)).toMatchObject({ passed: true, replaced });
    expect((await checked(dir, { failOn: "destroy" })).rules).toEqual(["destroy"]);
  });

  test("objects with one ID and another name are two things", async () => {
    const objects = Object.fromEntries(
      ["a", "b"].map((name) => [`local_file.${name}`, { id: "5ba93c9d", filename: name }]),
    );
    expect((await checked(project(objects, block("local_file.a", 'filename = "a"')))).found).toEqual([]);
  });

  test("a clash with a downloaded module's block is found at the user's, and cites the other", async () => {
    const Modules = [{ Key: "vpc", Source: "acme/vpc/aws", Version: "1.0.0", Dir: ".terraform/modules/vpc" }];
    const { found, findings } = await checked(
      project(
        {},
        {
          "main.tf": registry("1.0.0") + moved("aws_s3_bucket.old", "module.vpc.aws_s3_bucket.new"),
          ".terraform/modules/modules.json": JSON.stringify({ Modules }),
          ".terraform/modules/vpc/main.tf": bucket("new") + moved("aws_s3_bucket.former", "aws_s3_bucket.new"),
        },
      ),
    );
    expect([found, findings[0].message]).toEqual([
      ["refused-block main.tf:5"],
      expect.stringContaining("vpc/main.tf:4"),
    ]);
  });
});

describeWith(
  "terraform",
  "what the fixes leave",
  () => {
    const offline = cases.filter(
      ({ path }) =>
        !/"type": "(?!terraform_|random_|null_|local_|tls_|time_)[a-z]+_/.test(
          readFileSync(join(path, "terraform.tfstate"), "utf8"),
        ),
    );

    test.each(offline)("$name: is planned, and destroys no more than the report lists", async (fixture) => {
      const { dir, variables } = copyOf(fixture);
      cpSync(join(fixture.path, "terraform.tfstate"), join(dir, "terraform.tfstate"));
      const { reminders, destroyed } = await mend(dir, { variables });
      if (reminders.length > 0) run("terraform", dir, "init");
      for (const script of new Set(reminders.map(({ place }) => place.file))) run("sh", dir, script);
      const changes = plannedChanges("terraform", dir, ...variables.map(({ file }) => `-var-file=${file}`));
      expect(
        changes.filter(({ change, deposed }) => !deposed && String(change.actions) === "delete").length,
      ).toBeLessThanOrEqual(destroyed.length);
    });

    test.each([
      ["a resource", ""],
      ["an instance", "count = 1"],
    ])("%s that shares its real object is forgotten, and the object stays", async (_, repetition) => {
      const file = (name, line = "") =>
        block(`local_file.${name}`, line, 'filename = "figures.txt"', 'content = "figures"');
      const dir = folderWith({ "main.tf": file("before", repetition) + file("after") });
      run("terraform", dir, "init");
      run("terraform", dir, "apply", "-auto-approve");
      writeFiles(dir, { "main.tf": file("after") });
      expect((await checked(dir)).rules).toEqual(["shared-object"]);
      await mend(dir, {});
      run("terraform", dir, "apply", "-auto-approve");
      expect(existsSync(join(dir, "figures.txt"))).toBe(true);
    });

    test("a plan's replacement fails --fail-on destroy, and the plan has the last word", async () => {
      const dir = folderWith({ "main.tf": block("terraform_data.a") });
      run("terraform", dir, "apply", "-auto-approve");
      run("terraform", dir, "plan", "-replace=terraform_data.a", "-out=plan");
      rmSync(join(dir, "terraform.tfstate"));
      expect(await checked(dir, { plan: join(dir, "plan"), failOn: "destroy" })).toMatchObject({
        rules: ["destroy"],
        replaced: [{ address: "terraform_data.a", source: "plan" }],
      });
    });
  },
  { providers: true },
);
