import type { Argv, CommandModule } from "yargs";
import { type Job, refuseRepeats, TEXT } from "./flags.ts";
import { isInteractive } from "./interactive.ts";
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
      write: {
        type: "boolean",
        describe: "Append the blocks to each module's moved.tf, and save any script and answers",
      },
      out: { ...TEXT, describe: "Put all blocks in this file of the root module instead" },
      format: {
        ...TEXT,
        choices: ["text", "json", "markdown", "blocks", "script"] as const,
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
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("out", "format", "shell", "across-states", ...REQUEST_SINGLES))
    .example("$0", "Decide in the wizard, on a terminal")
    .example("$0 suggest", "Report what moved")
    .example("$0 suggest --write", "Also write the blocks")
    .example("$0 suggest --move 'a_b.old[*]=a_b.new[*]'", "Settle questions")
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
    handler: (flags) =>
      start(async () =>
        flags._.length === 0 && isInteractive(args)
          ? (await import("./wizard/wizard.ts")).runWizard(flags, args)
          : (await import("./suggest.ts")).runSuggest(flags, args),
      ),
  };
}
