import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

// For a global install from git, which is how pre-commit installs, npm prepares a clone without its dependencies.
if (!existsSync("node_modules/esbuild"))
  run("npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts --no-audit --no-fund");
run("node scripts/build.js");
run("tsc -p tsconfig.types.json");
