import { spawnSync } from "node:child_process";
import { describe } from "vitest";

function isInstalled(binary) {
  return spawnSync(binary, ["version"], { env: { ...process.env, CHECKPOINT_DISABLE: "1" } }).status === 0;
}

/** A suite that a real binary judges. Without the binary it is skipped and says so; in CI that is a failure. */
export function describeWith(binary, name, suite) {
  if (isInstalled(binary)) return describe(`${name} (${binary})`, suite);
  if (process.env.TFMOVED_REQUIRE_BINARIES)
    throw new Error(`${binary} is not on PATH, and "${name}" may not be skipped`);
  process.stderr.write(`Skipped "${name}": ${binary} is not on PATH.\n`);
  return describe.skip(`${name} (${binary})`, suite);
}
