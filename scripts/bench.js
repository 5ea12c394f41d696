// Times whole processes side by side with what any plan-based tool pays first: `terraform plan` and `show -json`.
// Usage: npm run bench [-- SIZE], where 0 skips the generated estates.
// With AWS_ENDPOINT_URL set to a mock of AWS, it also times the AWS fixtures.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ESTATES } from "./estates.js";

const SIZE = Number(process.argv[2] ?? 2000);
const BIN = resolve("bin/tfmoved.js");
const FIXTURES = resolve("fixtures/refactorings");
const scratch = mkdtempSync(join(tmpdir(), "tfmoved-bench-"));

function seconds(cwd, command, ...args) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(command, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw error ?? new Error(`${command} ${args.join(" ")}: ${stderr}`);
  return (performance.now() - start) / 1000;
}

const median = (runs, measure) => Array.from({ length: runs }, measure).sort((a, b) => a - b)[runs >> 1];
const ours = (dir, runs) => median(runs, () => seconds(dir, process.execPath, BIN, "suggest"));

function baseline(dir) {
  seconds(dir, "terraform", "init");
  return (
    seconds(dir, "terraform", "plan", "-refresh=false", "-out=plan") +
    seconds(dir, "terraform", "show", "-json", "plan")
  );
}

function folder(files) {
  const dir = mkdtempSync(join(scratch, "estate-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

function row(name, dir, extra = "") {
  const [time, plan] = [ours(dir, 3), baseline(dir)];
  console.log(`| ${name} | ${time.toFixed(2)} s | ${plan.toFixed(1)} s | ${(plan / time).toFixed(1)}× |${extra}`);
}

try {
  const startUp =
    median(9, () => seconds(".", process.execPath, BIN, "--version")) /
    median(9, () => seconds(".", process.execPath, "-e", "0"));
  console.log(`--version takes ${startUp.toFixed(1)}× the time of node -e 0\n`);

  console.log(
    `| ${SIZE} instances | tfmoved | plan and show | faster by | time for 10× as many |\n| --- | --- | --- | --- | --- |`,
  );
  for (const [name, make] of SIZE > 0 ? Object.entries(ESTATES) : []) {
    const growth = ours(folder(make(SIZE * 25)), 1) / ours(folder(make(SIZE * 2.5)), 1);
    row(name, folder(make(SIZE)), ` ${growth.toFixed(1)}× |`);
  }

  if (process.env.AWS_ENDPOINT_URL)
    console.log("\n| fixture | tfmoved | plan and show | faster by |\n| --- | --- | --- | --- |");
  for (const name of process.env.AWS_ENDPOINT_URL ? readdirSync(FIXTURES) : []) {
    const state = readFileSync(join(FIXTURES, name, "terraform.tfstate"), "utf8");
    const { withheldVars, varFiles, written } = JSON.parse(readFileSync(join(FIXTURES, name, "case.json"), "utf8"));
    // An import needs the object to exist in the mock.
    const imports = readdirSync(join(FIXTURES, name, "after")).some(
      (file) => file.endsWith(".tf") && /^import \{/m.test(readFileSync(join(FIXTURES, name, "after", file), "utf8")),
    );
    if (imports || !state.includes("hashicorp/aws") || withheldVars || varFiles || written) continue;
    const dir = folder({ "terraform.tfstate": state });
    cpSync(join(FIXTURES, name, "after"), dir, { recursive: true });
    row(name, dir);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
