import { createRequire } from "node:module";
import packageJson from "../../package.json" with { type: "json" };
import type * as Command from "./main.ts";

// Importing one of Node's own modules as ESM runs each of its getters, and so loads far more than is used.
const load = createRequire(import.meta.url);
const { readFileSync }: typeof import("node:fs") = load("node:fs");
const { Script }: typeof import("node:vm") = load("node:vm");
const beside = (name: string) => new URL(name, import.meta.url);

/** The help that the build saves is laid out for this many columns. */
const HELP_WIDTH = 100;

/** A library must not tune V8, so only the command does. */
const V8_FLAGS = [
  // It would let the old heap grow to four times what is in use, and the young one too slowly for a short run.
  "--heap-growing-percent=45",
  "--semi-space-growth-factor=16",
  // Node.js 20 optimizes so early that compiling takes a third of a run's CPU time. Later versions lack this flag.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=1000000"] : []),
];

/** Loading the flag parser takes as long as starting Node.js, so the two commonest questions are answered without it. */
export async function main(args: readonly string[]): Promise<number> {
  const only = args.length === 1 ? args[0] : undefined;
  if (only === "--version") console.log(packageJson.version);
  else if (only === "--help" && (process.stdout.columns ?? HELP_WIDTH) >= HELP_WIDTH)
    console.log(readFileSync(beside("help.txt"), "utf8").trimEnd());
  else if (!hasCurrentFolder()) {
    console.error("Error: The current folder no longer exists.\n  Change to one that does.");
    return 2;
  } else {
    const { command } = compiled(readFileSync(beside("command.cache")));
    (load("node:v8") as typeof import("node:v8")).setFlagsFromString(V8_FLAGS.join(" "));
    return command.main(args);
  }
  return 0;
}

/** A switch of branches may have removed it, and the flag parser asks for it as it loads. */
function hasCurrentFolder(): boolean {
  try {
    return process.cwd() !== "";
  } catch {
    return false;
  }
}

/**
 * Compiling the command is half of a small run, so the build saves its bytecode. Another version of Node.js refuses
 * that, and compiles the source.
 */
export function compiled(cachedData?: Buffer) {
  const file = beside("command.js");
  const script = new Script(readFileSync(file, "utf8"), { filename: file.href, cachedData });
  const command: typeof Command = script.runInThisContext()(load, file.href);
  return { script, command };
}
