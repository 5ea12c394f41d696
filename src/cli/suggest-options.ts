import type { Argv, CommandModule } from "yargs";
import { INPUT_FLAGS, type Job, refuseRepeats, TEXT } from "./flags.ts";

function defineOptions(command: Argv) {
  return command
    .positional("dir", {
      type: "string",
      array: true,
      default: ["."],
      describe: "The root module, or several between which objects moved",
    })
    .options({
      write: { type: "boolean", describe: "Append the blocks to each module's moved.tf, and save any script" },
      out: { ...TEXT, describe: "Put all blocks in this file of the root module instead" },
      format: {
        ...TEXT,
        choices: ["text", "json", "blocks", "script"] as const,
        default: "text" as const,
        describe: "What to print; script makes every move by state mv",
      },
      shell: {
        ...TEXT,
        choices: ["sh", "powershell"] as const,
        default: "sh" as const,
        describe: "The shell of a script",
      },
      "across-states": {
        ...TEXT,
        choices: ["script", "import"] as const,
        default: "script" as const,
        describe: "How objects go from one root to another",
      },
      state: {
        ...TEXT,
        nargs: 1,
        describe: "A state file, or - for standard input; repeat it for several environments",
      },
      plan: { ...TEXT, nargs: 1, describe: "A plan, binary or JSON, or -, in place of the state and variables" },
      "all-workspaces": { type: "boolean", describe: "Find blocks that are right for every workspace" },
      ...INPUT_FLAGS,
      ignore: {
        ...TEXT,
        describe: "A difference that is none: everything|whitespace|prefix:TYPE:ATTR[:PREFIX] (repeatable)",
      },
    })
    .conflicts({ plan: ["state", "all-workspaces"], "all-workspaces": ["state", "workspace"] })
    .check(refuseRepeats("out", "format", "shell", "across-states", "plan", "workspace", "binary"))
    .example("$0 suggest", "Report what moved")
    .example("$0 suggest --write", "Also write the blocks")
    .example("$0 suggest app network", "Find what went from one root to the other");
}

export type SuggestFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function suggestCommand(
  args: readonly string[],
  start: (job: Job) => void,
): CommandModule<object, SuggestFlags> {
  return {
    command: ["suggest [dir..]", "$0"],
    describe: "Pair the objects of a state with the addresses of the configuration",
    builder: defineOptions,
    // Loaded late, so that --help and --version are quick.
    handler: (flags) => start(async () => (await import("./suggest.ts")).runSuggest(flags, args)),
  };
}
