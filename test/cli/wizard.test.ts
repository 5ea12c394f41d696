import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/binaries.ts";
import { repositoryWith } from "../support/git.ts";
import { block, FIXTURES, outcome, project, run, stateOf } from "../support/project.ts";
import { describeOnTerminal, openTerminal } from "../support/terminal.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const read = (dir, name) => readFileSync(join(dir, name), "utf8");
const blocksIn = (dir) =>
  [...read(dir, "moved.tf").matchAll(/from = (.*)\n +to += (.*)/g)].map(([, from, to]) => `${from} ${to}`);
/** The last line of every screen. */
const READY = /ctrl-c quit|← cancel/;

function twins() {
  const [dir, fixture] = [folderWith(), join(FIXTURES, "refactorings/undecidable-twins")];
  cpSync(join(fixture, "after"), dir, { recursive: true });
  cpSync(join(fixture, "terraform.tfstate"), join(dir, "terraform.tfstate"));
  return dir;
}

function queues() {
  const names = ["alpha", "beta", "gamma"];
  return project(
    Object.fromEntries(names.map((name, index) => [`x_queue.old[${index}]`, { name: `queue-${name}` }])),
    block("x_queue.new", `for_each = toset(${JSON.stringify(names)})`, `name = "queue-\${each.key}"`),
  );
}

describeOnTerminal("the wizard", () => {
  test("accepts all with one key, and writes what it previewed", async () => {
    const dir = queues();
    const terminal = openTerminal(dir, { NO_COLOR: "1" });
    await terminal.enter(
      "tfmoved; echo exit $?",
      "Accept all 3 moves",
      /x_queue.old\[\*\] → x_queue.new\[\*\] +3/,
      READY,
    );
    expect(await terminal.tmux("capture-pane", "-p", "-e")).not.toContain("\x1b[");
    await terminal.press("a", "Preview", "  from = x_queue.old[0]", READY);
    expect(readdirSync(dir)).not.toContain("moved.tf");
    await terminal.press("w", "Wrote 3 moved blocks", "terraform init", "exit 0");
    expect(blocksIn(dir)).toContain('x_queue.old[2] x_queue.new["gamma"]');
    expect(readdirSync(dir)).not.toContain(".tfmoved.json");
  });

  test("offers a refactoring when nothing has moved", async () => {
    const dir = project({ "x_queue.old": { name: "jobs" } }, block("x_queue.old", 'name = "jobs"'));
    const terminal = openTerminal(dir, { NO_COLOR: "1" });
    await terminal.enter("tfmoved; echo exit $?", "make a refactoring?", READY);
    await terminal.press("m", "Which block?", READY);
    await terminal.press("Enter", "The new name");
    await terminal.enter("jobs", '+resource "x_queue" "jobs"', READY);
    await terminal.press("w", "Changed 2 files", "exit 0");
    expect(blocksIn(dir)).toEqual(["x_queue.old x_queue.jobs"]);
  });

  test("mends the references that a rename by hand left behind", async () => {
    const dir = project(
      { "x_queue.old": { name: "jobs", id: "q-1" }, "x_alarm.a": { queue: "q-1" } },
      block("x_queue.jobs", 'name = "jobs"') + block("x_alarm.a", "queue = x_queue.old.id"),
    );
    const terminal = openTerminal(dir, { NO_COLOR: "1" });
    await terminal.enter("tfmoved; echo exit $?", "Did you rename x_queue.old?", "Yes, to x_queue.jobs", READY);
    await terminal.press("Enter", "+queue = x_queue.jobs.id", READY);
    await terminal.press("w", "make a refactoring?", READY);
    await terminal.press("n", "exit 0");
    expect(blocksIn(dir)).toEqual(["x_queue.old x_queue.jobs"]);
  });

  test("says yes to every exact question with one key", async () => {
    const pets = block("x_pet.c", "length = 1") + block("x_pet.d", "length = 2");
    const dir = project({ "x_pet.a": { length: 1 }, "x_pet.b": { length: 2 } }, pets);
    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved", READY);
    await terminal.press("a", "Move all 2 with one candidate and no difference", READY);
    await terminal.press("e", "Preview", READY);
    await terminal.press("w", "Wrote 2 moved blocks");
    expect(blocksIn(dir)).toEqual(["x_pet.a x_pet.c", "x_pet.b x_pet.d"]);
  });

  test("settles a change of type, and switches between its two kinds of block", async () => {
    const dir = project({ "x_map.a": { id: "m-1", name: "settings" } }, block("x_map_v1.a", 'name = "settings"'));
    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved --accept-exact", READY);
    await terminal.press("a", "Preview", "removed {", "Change types by moved blocks", READY);
    await terminal.press("t", "moved {", "Change types by removed and import blocks", READY);
    await terminal.press("w", "Wrote 1 moved block");
    expect(blocksIn(dir)).toEqual(["x_map.a x_map_v1.a"]);
  });

  test("rejects one move of a group, and does not ask again", async () => {
    const dir = queues();
    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved", READY);
    await terminal.press("Down Enter", "Untick what is not a move", READY);
    await terminal.press("/ b e t a Enter Space", "[ ] x_queue.old[1]", "1 unticked");
    await terminal.press("Enter", "Accept all 2 moves", READY);
    await terminal.press("a", "Should it be destroyed?", "x_queue.old[1]", READY);
    await terminal.press("d", "Write moved.tf, .tfmoved.json", READY);
    await terminal.press("w", "Wrote 2 moved blocks");
    expect(blocksIn(dir)).toHaveLength(2);
    await terminal.enter("clear; tfmoved; echo exit $?", "No moves are needed", "make a refactoring?", READY);
    await terminal.press("n", "exit 0");
    expect((await outcome(dir)).report.destroyed).toMatchObject([{ address: "x_queue.old[1]", confirmed: true }]);
  });

  test("searches, goes back, and resumes after Ctrl-C", async () => {
    const dir = twins();
    const before = readdirSync(dir);
    const terminal = openTerminal(dir);
    await terminal.enter("modes=$(stty -g); tfmoved; echo exit $?", "12 questions", READY);
    await terminal.press("a", "random_uuid.left", "If destroyed: 1 dependant", READY);
    await terminal.press("1", "That settles 3 more objects", "random_password.broker[0]", READY);
    await terminal.press("b", "random_uuid.left", "7 left", READY);
    await terminal.press("/", "2 unmatched instances", READY);
    expect(await terminal.press("o a k", "Search: oak", READY)).not.toContain("elm");
    await terminal.press("Enter", "random_password.broker[0]", READY);
    await terminal.press("d", "1 object will be destroyed", READY);

    const screen = await terminal.press("C-c", "Nothing was written", "exit 130");
    expect(readdirSync(dir)).toEqual(before);
    expect(await terminal.tmux("display", "-p", "#{cursor_flag}")).toBe("1\n");
    await terminal.enter('clear; [ "$(stty -g)" = "$modes" ]; echo restored $?', "restored 0");

    const [, command] = /run:\s+(.*?)\nexit 130/s.exec(screen);
    await terminal.enter(command.replace(/\\\s+/g, ""), "4 moves · 7 questions · 1 to destroy", READY);
    await terminal.press("a", "Where did it go?", READY);
    await terminal.press("f", "7 questions left open", READY);
    await terminal.press("w", "Wrote");
    expect(blocksIn(dir)).toContain('random_uuid.right random_uuid.node["elm"]');
    expect(JSON.parse(read(dir, ".tfmoved.json"))).toEqual({
      version: 1,
      destroy: [{ address: "random_password.broker[0]" }],
    });
  });

  test("asks for a value that a for_each needs, and never repeats a secret", async () => {
    const dir = project(
      { "x_app.old": { name: "billing-api", token: "hunter2-secret", $sensitive: ["token"] } },
      `variable "env" {}\nvariable "token" {}\n${block("x_app.new", "for_each = toset([var.env])", 'name = "billing-api"', "token = var.token")}`,
    );
    const terminal = openTerminal(dir, { T: "hunter2-secret" });
    await terminal.enter('tfmoved --var "token=$T"; echo exit $?', "var.env, which has no value");
    await terminal.enter("prod", 'x_app.old → x_app.new["prod"]', READY);
    expect(await terminal.press("Down", "Why:", "(sensitive)")).not.toContain("hunter2");
    const screen = await terminal.press("C-d", "exit 130");
    expect(screen).toContain(`tfmoved --var token="\${VAR_token:?}" --var env=prod`);
    expect(screen).not.toContain("hunter2");
  });

  test("finds the workspace and its variable file, and writes a script", async () => {
    const dir = folderWith({
      "main.tf": `variable "keys" {}\n${block("x_app.new", "for_each = toset(var.keys)", 'name = "billing-api"')}`,
      "prod.tfvars": 'keys = ["eu"]\n',
      "terraform.tfstate.d/prod/terraform.tfstate": stateOf({ "x_app.old": { name: "billing-api" } }),
    });
    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved; echo exit $?", 'x_app.old → x_app.new["eu"]', READY);
    await terminal.press("a", "Write moved.tf", READY);
    await terminal.press("s", "Write tfmoved-move-prod.sh, tfmoved-undo-prod.sh", READY);
    await terminal.press("w", "sh tfmoved-move-prod.sh", "exit 0");
    expect(read(dir, "tfmoved-move-prod.sh")).toContain('x_app.new["eu"]');
    expect(readdirSync(dir)).not.toContain("moved.tf");
  });

  test("names every environment that an answer would hold in", async () => {
    const state = stateOf({ "x_db.old": {} });
    const terminal = openTerminal(folderWith({ "main.tf": "locals {}", "dev.tfstate": state, "prod.tfstate": state }));
    await terminal.enter("tfmoved --state dev.tfstate --state prod.tfstate", READY);
    await terminal.press("a", "dev, prod: x_db.old", READY);
  });

  test("offers the deployments that it finds, and asks once for all", async () => {
    const root = {
      "main.tf": 'module "db" { source = "../db" }\n',
      "terraform.tfstate": stateOf({ "module.db.x_db.old": { size: 1 } }),
    };
    const dir = repositoryWith();
    writeFiles(dir, { "db/main.tf": block("x_db.new", "size = 1") });
    for (const name of ["dev", "prod"])
      writeFiles(join(dir, name), {
        ...root,
        "terraform.tfstate": root["terraform.tfstate"].replace('"test"', `"${name}"`),
      });

    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved", "Which deployments?", "All 2", READY);
    await terminal.press("Enter", "tfmoved · dev, prod", READY);
    await terminal.press("C-c", "Nothing was written", "tfmoved --recursive");

    await terminal.enter("clear; cd dev; tfmoved", "also runs in prod", READY);
    await terminal.press("Enter", "tfmoved · dev, prod", READY);
    await terminal.press("a", "1 left", READY);
    await terminal.press("1", "Preview", READY);
    await terminal.press("w", "Wrote 1 moved block to ../db/moved.tf");
  });

  test("gives way to suggest when it is named, piped, or told to write", async () => {
    const terminal = openTerminal(queues());
    for (const [index, command] of ["tfmoved suggest", "tfmoved | cat", "tfmoved --write"].entries())
      await terminal.enter(`clear; ${command}; echo exit $? ${index}`, "Moves (3)", `exit 0 ${index}`);
  });

  describeWith("terraform", "its offer", () => {
    test("proves the moves by a plan", async () => {
      const dir = folderWith({ "main.tf": block("terraform_data.old", 'input = "billing-api"') });
      run("terraform", dir, "apply", "-auto-approve");
      const terminal = openTerminal(dir, { CHECKPOINT_DISABLE: "1" });
      await terminal.enter("sed s/old/new/ main.tf > new.tf; rm main.tf; tfmoved; echo exit $?", READY);
      await terminal.press("a", "Preview", READY);
      await terminal.press("w", "Verify now");
      await terminal.press("y", "terraform_data.old → terraform_data.new", "exit 0");
    });
  });
});
