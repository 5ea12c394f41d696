import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { examples } from "../support/package.ts";
import { block, FIXTURES, project, tfmoved } from "../support/project.ts";

const MIXED = [
  {
    "x_queue.old": { label: "jobs", token: "hunter2-stored" },
    "x_secret.old": { length: 24 },
    "x_bucket.logs": { id: "logs", name: "logs" },
  },
  block("x_queue.new", 'label = "jobs"', 'token = "hunter2-stored"') +
    block("x_secret.new", "length = 24") +
    block("x_bucket.audit", 'name = "audit"'),
];

test("the text says what moves and why, what is in question, what goes and comes, and what to run", () => {
  expect(tfmoved(project(...MIXED), []).stdout).toBe(`Moves (1)
  x_queue.old → x_queue.new
      same label, token

Questions (1)
  x_secret.old → x_secret.new ?
      same length, but that is too little to be sure

Will be destroyed (1)
  - x_bucket.logs

Will be created (1)
  + x_bucket.audit

Without the moves: 3 to add, 0 to change, 3 to destroy (estimate)
With the moves: 2 to add, 0 to change, 2 to destroy (estimate)

Next
  1. Write 1 moved block to moved.tf:
     tfmoved --write
  2. Install the modules and providers:
     terraform init
  3. Answer the questions: run tfmoved on a terminal, or add --move FROM=TO, --not-move FROM=TO or --destroy ADDRESS.
     Without an answer, each object is destroyed or replaced. \`tfmoved explain ADDRESS\` shows the evidence.
     --accept-exact accepts 1 with one candidate and every known argument equal.
  4. Prove it with a real plan:
     tfmoved verify
`);
});

test("JSON keeps the contract, and holds no values and no paths of the machine", () => {
  const dir = project(...MIXED);
  const { stdout } = tfmoved(dir, ["suggest", "--format", "json"]);

  expect(JSON.parse(stdout)).toMatchObject({
    formatVersion: 1,
    moves: [{ from: "x_queue.old", to: "x_queue.new", via: "block" }],
    questions: [{ from: "x_secret.old", candidates: [{ to: "x_secret.new" }], candidateCount: 1 }],
    destroyed: [{ address: "x_bucket.logs" }],
    created: [{ address: "x_bucket.audit" }],
    blocks: [{ file: "moved.tf" }],
  });
  expect(stdout).not.toMatch(/hunter2|jobs/);
  expect(stdout).not.toContain(dir);
});

test("a swap gets a script and its undo beside the other blocks, and the report gives the order", () => {
  const dir = project(
    { 'x_host.h["a"]': { name: "one" }, 'x_host.h["\\u001b[2J"]': { name: "two" }, "x_queue.old": { name: "jobs" } },
    block("x_host.h", 'for_each = { a = "two", "\\u001b[2J" = "one" }', "name = each.value") +
      block("x_queue.new", 'name = "jobs"'),
  );
  const { stdout, status } = tfmoved(dir, ["suggest", "--write", "--shell", "powershell"]);

  expect([status, readdirSync(dir).sort()]).toEqual([
    0,
    ["main.tf", "moved.tf", "terraform.tfstate", "tfmoved-move.ps1", "tfmoved-undo.ps1"],
  ]);
  expect(stdout).toContain("Moves that need a script (2)");
  expect(stdout).toContain(
    "2. Run the script before any apply, and commit the blocks too:\n     pwsh tfmoved-move.ps1",
  );
  expect(stdout).not.toContain("\u001b");
});

test("a thousand alike moves take a few lines", () => {
  const stored = Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`x_host.old[${i}]`, { name: `h${i}` }]));
  const { stdout } = tfmoved(project(stored, block("x_host.new", "count = 1000", 'name = "h${count.index}"')), []);

  expect(stdout).toContain("… and 997 more of x_host.old → x_host.new");
  expect(stdout.split("\n").length).toBeLessThan(25);
});

test("the README shows what its example prints", () => {
  const root = join(FIXTURES, "..");
  const { example } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).scripts;
  const { stdout } = tfmoved(root, example.split(" ").slice(2));

  expect(stdout).toContain("netbox_region.sp →");
  const [excerpt] = examples("README.md", "diff");
  for (const part of excerpt.split("…\n")) expect(stdout).toContain(part);
});

test.each([[["--var", "key=hunter2"]], [["--var=key=hunter2"]], [["-var", "key=hunter2"]]])(
  "%j is in neither the next command nor a missing file's name",
  (args) => {
    const [stored, config] = MIXED;
    const secret = `variable "key" { sensitive = true }\n${block("x_a.a", "count = length(file(var.key))")}`;
    const { stdout, stderr } = tfmoved(project(stored, config + secret), args);

    expect(stdout).toMatch(/needs the file \(sensitive\).*key="\$\{VAR_key:\?\}" --write/s);
    expect(stdout + stderr).not.toContain("hunter2");
  },
);
