import type { Argv, CommandModule } from "yargs";
import { INPUT_FLAGS, type Job, refuseRepeats, TEXT } from "./flags.ts";

function defineOptions(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The root module" })
    .options({
      write: { type: "boolean", describe: "Delete the blocks" },
      modules: { type: "boolean", describe: "Also prune local modules, and files linked from outside the root module" },
      format: { ...TEXT, choices: ["text", "json"] as const, default: "text" as const, describe: "What to print" },
      state: { ...TEXT, nargs: 1, describe: "One more state file that runs this code (repeatable)" },
      workspaces: { type: "boolean", describe: "Read every workspace (default); --no-workspaces reads none" },
      var: INPUT_FLAGS.var,
      "var-file": INPUT_FLAGS["var-file"],
      binary: INPUT_FLAGS.binary,
    })
    .check(refuseRepeats("format", "binary"))
    .example("$0 prune", "List the blocks that every state has applied")
    .example("$0 prune --write", "Delete them");
}

export type PruneFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function pruneCommand(args: readonly string[], start: (job: Job) => void): CommandModule<object, PruneFlags> {
  return {
    command: "prune [dir]",
    describe: "Delete the moved blocks that every workspace and environment has applied",
    builder: defineOptions,
    handler: (flags) => start(async () => (await import("./prune.ts")).runPrune(flags, args)),
  };
}
