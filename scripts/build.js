import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

// What every run needs is bundled, since loading many small files is slow. The rest is loaded when first used.
const BUNDLED = ["yargs", "semver", "fast-levenshtein", "@exodus/bytes"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  logLevel: "warning",
});
