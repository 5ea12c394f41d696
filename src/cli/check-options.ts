import type { Argv, CommandModule } from "yargs";
import { type Job, refuseRepeats, TEXT } from "./flags.ts";
import { REQUEST_CONFLICTS, REQUEST_FLAGS, REQUEST_SINGLES } from "./request-options.ts";

function defineOptions(command: Argv) {
  return command
    .positional("dir", {
      type: "string",
      array: true,
      default: ["."],
      describe: "The root module, or several between which objects moved",
    })
    .options({
      recursive: { type: "boolean", describe: "Check each root module in and below the folders, by itself" },
      "fail-on": { ...TEXT, choices: ["destroy"] as const, describe: "Also fail on a deletion that nothing confirms" },
      format: {
        ...TEXT,
        choices: ["text", "json", "markdown", "github", "sarif"] as const,
        default: "text" as const,
        describe: "What to print",
      },
      summary: { ...TEXT, describe: "Also append the Markdown report to this file" },
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("fail-on", "format", "summary", ...REQUEST_SINGLES))
    .example("$0 check", "Against the state")
    .example("$0 check --base origin/main", "With no state and no credentials")
    .example("$0 check --recursive --base HEAD", "Each root module that changed");
}

export type CheckFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function checkCommand(args: readonly string[], start: (job: Job) => void): CommandModule<object, CheckFlags> {
  return {
    command: "check [dir..]",
    describe: "Fail on a missing move, or on a block that would fail or do harm",
    builder: defineOptions,
    handler: (flags) => start(async () => (await import("./check.ts")).runCheck(flags, args)),
  };
}
