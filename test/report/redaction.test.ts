import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/binaries.ts";
import { block, project, run, stateOf, tfmoved } from "../support/project.ts";
import { describeOnTerminal, openTerminal } from "../support/terminal.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

// Every secret holds "zq", which no other text of the tool or of these files does.
const MARKED = 'zq<1>"mark/ed';
const base64 = (text) => Buffer.from(text).toString("base64");
const LEAK = /zq/i;

const COPIES = {
  plain: MARKED,
  inside: `user=app;${MARKED};port=1`,
  document: JSON.stringify({ a: MARKED }).replace("<", "\\u003c"),
  escaped: `echo ${JSON.stringify(MARKED).replace("<", "\\u003c")}`,
  in_url: `https://host/?a=${encodeURIComponent(MARKED)}`,
  encoded: base64(`#!/bin/sh\nlogin '${MARKED}'`),
  shouted: MARKED.toUpperCase(),
  keyed: { [MARKED]: "x" },
  // As a state before 1.8 holds them, with no mark.
  admin_password: "zq-old-state",
  copy_of_unmarked: "a zq-old-state b",
  copy_of_result: "zq-generated",
  copy_of_key: "zq-hex",
  pem: "-----BEGIN RSA PRIVATE KEY-----\nzq",
  dsn: "postgres://app:zq-dsn@db/main",
  env: [{ name: "DB_PASSWORD", value: "zq-env" }],
  definition: JSON.stringify([{ environment: [{ name: "API_TOKEN", value: "zq-container" }] }]),
  script: "export DB_PASSWORD=zq-script",
  command: "mysql --password zq-flag -u root",
  words: ["agent", "--api-key", "zq-word"],
  header: "Bearer zq-0123456789",
  issued: "ghp_zq0123456789",
  signed: "https://host/blob?sv=1&sig=zq-signature",
};

const hcl = (value) => JSON.stringify(value);
const DERIVED = {
  from_variable: "var.pin",
  transformed: "substr(upper(var.pin), 0, 3)",
  from_marked: "substr(x_vault.v.held, 0, 3)",
  from_output: "module.m.out",
  from_call: "local.wrapped",
};

function planted() {
  const stale = Object.fromEntries(Object.keys(DERIVED).map((name) => [name, "stale"]));
  return project(
    {
      "x_vault.v": { held: MARKED, $sensitive: ["held"] },
      "random_password.p": { length: 12, result: "zq-generated" },
      "random_id.cookie_key": { byte_length: 8, hex: "zq-hex" },
      "x_app.old": { id: "shop", name: "shop", region: "north", share: "\\UFFFFFFFF", ...COPIES, ...stale },
      "x_job.old": { length: 3, keyed: { [MARKED]: "x" } },
      "module.m.x_inner.old": { id: "inner", name: "inner", given: "stale" },
    },
    {
      "main.tf":
        'variable "pin" { sensitive = true }\nlocals { wrapped = sensitive("zq-call") }\n' +
        'module "m" {\nsource = "./m"\ngiven = "zq-input"\n}\n' +
        block("x_vault.v") +
        block("random_password.p", "length = 12") +
        block("x_job.new", "length = 3", `keyed = ${hcl({ [MARKED]: "y" })}`) +
        block(
          "x_app.new",
          'name = "shop"',
          'region = "north"',
          'share = "x"',
          ...Object.entries(COPIES).map(([name, value]) => `${name} = ${hcl(value)}`),
          ...Object.entries(DERIVED).map(([name, expression]) => `${name} = ${expression}`),
        ),
      "m/main.tf":
        'variable "given" { sensitive = true }\noutput "out" {\nvalue = "zq-output"\nsensitive = true\n}\n' +
        block("x_inner.new", 'name = "inner"', "given = var.given"),
    },
  );
}

const PIN = ["--var", "pin=zq-variable"];

test("a terminal is shown no secret, marked, copied, derived or unmarked, and all else", () => {
  const dir = planted();
  const { stdout } = tfmoved(dir, ["explain", "x_app.old", ...PIN]);
  const rowOf = (name) => stdout.split("\n").find((line) => new RegExp(`^ {2}. ${name}(?: |\\.value)`).test(line));

  for (const name of [...Object.keys(COPIES), ...Object.keys(DERIVED)])
    expect(rowOf(name), name).toMatch(/\(sensitive\) +\(sensitive\)$/);
  expect(rowOf("region")).toMatch(/"north" +"north"$/);
  expect(stdout).not.toMatch(LEAK);
  expect(tfmoved(dir, ["explain", "module.m.x_inner.old", ...PIN]).stdout).toMatch(
    /given +\(sensitive\) +\(sensitive\)/,
  );
});

test("a state that marks no secrets shows only what is harmless, until --show-values", () => {
  const stored = { name: "deploy", size: 4096, scope: "eu-prod-2", project: "p-4711x", value: "zq-old", pin: "zq-pin" };
  const state = stateOf({ "x_project.p": { id: "p-4711x" }, "x_variable.old": { ...stored, $sensitive: ["pin"] } });
  const lines = ["size = 1", 'scope = "eu-${"prod"}-2"', "project = x_project.p.id", "value = var.v"];
  const dir = folderWith({
    "main.tf": `variable "v" {}\n${block("x_project.p")}${block("x_variable.new", ...lines, 'name = "a"', "pin = 1")}`,
    "terraform.tfvars": 'v = "zq-new"',
    "terraform.tfstate": state.replace("1.9.0", "1.5.7"),
    "new.tfstate": state,
  });
  const explained = (...flags) => tfmoved(dir, ["explain", "x_variable.old", "x_variable.new", ...flags]).stdout;
  const byDefault = explained();

  expect(byDefault).not.toMatch(LEAK);
  expect(byDefault).toMatch(/≠ value +\(hidden\) +\(hidden\)/);
  for (const shown of ['"deploy"', "4096", '"eu-prod-2"', '"p-4711x"', "--show-values"])
    expect(byDefault).toContain(shown);
  for (const stdout of [explained("--show-values"), explained("--state", "new.tfstate")]) {
    expect(stdout).toMatch(/value +"zq-old" +"zq-new"/);
    expect(stdout).not.toContain("zq-pin");
  }
});

test("a mark on an unset attribute hides the value that it gets", () => {
  const dir = project(
    { "x_key.old": { name: "a", key: null, $sensitive: ["key"] } },
    block("x_key.new", 'key = "zq-new"'),
  );

  expect(tfmoved(dir, ["explain", "x_key.old", "x_key.new"]).stdout).toMatch(/key +\(sensitive\) +\(sensitive\)/);
});

test.each([
  ...["text", "json", "markdown", "blocks", "script"].map(
    (format) => `suggest --format ${format} --move x_app.old=x_app.new`,
  ),
  ...["text", "json", "markdown", "sarif", "github"].map((format) => `check --format ${format}`),
  "explain x_app.old --format json",
  "explain x_job.old",
  "explain x_job.old --format json",
])("no secret is in the output of %s", (command) => {
  const { stdout, stderr } = tfmoved(planted(), [...command.split(" "), ...PIN]);

  expect(stdout).toMatch(/x_(?:app|job)\.old/);
  expect(stdout + stderr).not.toMatch(LEAK);
});

describeOnTerminal("the wizard", () => {
  test("shows no secret on any screen, or when it is left", async () => {
    const terminal = openTerminal(planted(), { PIN: "zq-variable" });
    await terminal.tmux("resize-window", "-x", "120", "-y", "90");
    const screens = [await terminal.enter('tfmoved --var "pin=$PIN" --move x_app.old=x_app.new', "Accept the move")];
    const steps = [
      ["Down", "from_output", "signed"],
      ["Enter", "Untick what", "from_output", "signed"],
      ["Left", "Accept the move"],
      ["a", "x_inner.old", "given"],
      ["s", "cookie_key"],
      ["s", "x_job.old"],
      ["/", "unmatched instance", "keyed"],
      ["Enter", "Preview"],
      ["C-c", "To go on from here"],
    ];
    for (const step of steps) screens.push(await terminal.press(...step));

    expect(screens.join()).not.toMatch(LEAK);
  });
});

test("no secret is in a written file", () => {
  const dir = planted();
  const before = readdirSync(dir);
  tfmoved(dir, ["suggest", "--write", "--move", "x_job.old=x_job.new", ...PIN]);
  tfmoved(dir, ["suggest", "--write", "--destroy", "x_job.old", ...PIN]);
  const written = readdirSync(dir).filter((name) => !before.includes(name));

  expect(written).toContain("moved.tf");
  for (const name of written) expect(readFileSync(join(dir, name), "utf8")).not.toMatch(LEAK);
});

test("a missing file is not named if its name is made from a secret, or from a file", () => {
  const dir = project(
    { "x_a.old": {} },
    {
      "main.tf":
        'variable "pin" { sensitive = true }\nmodule "m" {\nsource = "./m"\ncount = length(file(sensitive("zq")))\n}\n' +
        block("x_a.derived", "count = length(file(upper(var.pin)))") +
        block("x_a.read", 'count = length(file(file("token")))') +
        block("x_a.plain", 'count = length(file("hosts.txt"))'),
      "m/main.tf": block("x_a.inner"),
      token: "zq-held",
    },
  );
  const { stdout } = tfmoved(dir, ["suggest", ...PIN]);

  expect(stdout).toContain("needs the file hosts.txt");
  expect(stdout).not.toMatch(LEAK);
});

test("control characters and bidi overrides in values and keys are spelled out", () => {
  const evil = "a\u001b[2J\u202e\u009b\r\n";
  const literal = '"a\\u001b[2J\\u202e\\u009b\\r\\n"';
  const dir = project(
    {
      "x_host.old": {
        id: "web",
        name: "web",
        note: evil,
        tags: { [evil]: "1" },
        doc: JSON.stringify({ [evil]: evil }),
      },
    },
    block("x_host.new", 'name = "web"', `note = ${literal}`, `tags = { ${literal} = "2" }`, 'doc = "{}"'),
  );
  const outputs = [["explain", "x_host.old"], ["suggest"]].map((args) => tfmoved(dir, args).stdout);

  expect(outputs[0]).toContain(`≠ tags.${literal}`);
  for (const stdout of outputs) expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

describeWith("terraform", "real marks", () => {
  test("hide one member of an object and its unmarked copy, in a state, a shown state and a bare plan", () => {
    const main = (name) =>
      'variable "pin" { sensitive = true }\n' +
      block(`terraform_data.${name}`, 'input = { label = "visible", held = var.pin }') +
      block("terraform_data.copy", `input = terraform_data.${name}.output.held`);
    const dir = folderWith({ "main.tf": main("old") });
    run("terraform", dir, "apply", "-auto-approve", "-var=pin=zq-first");
    writeFiles(dir, { "main.tf": main("new") });
    run("terraform", dir, "plan", "-out=plan", "-var=pin=zq-second");
    const elsewhere = folderWith({
      "shown.json": run("terraform", dir, "show", "-json"),
      "plan.json": run("terraform", dir, "show", "-json", "plan"),
    });
    const sources = [
      ["--dir", dir],
      ["--dir", dir, "--state", "shown.json"],
      ["--plan", "plan.json"],
    ];

    for (const source of sources) {
      const explained = (...addresses) => tfmoved(elsewhere, ["explain", ...addresses, ...source]).stdout;
      const outputs = [explained("terraform_data.old", "terraform_data.new"), explained("terraform_data.copy")];
      expect(outputs[0]).toMatch(/input\.label +"visible" +"visible"/);
      for (const stdout of outputs) expect(stdout).toContain("(sensitive)");
      expect(outputs.join()).not.toMatch(LEAK);
    }
  });
});
