import type { Argv, CommandModule } from "yargs";
import type { VariableOption } from "../engine/index.ts";
import { InputError } from "../model/diagnostic.ts";

const text = { type: "string", requiresArg: true } as const;

function defineOptions(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The root module" })
    .options({
      write: { type: "boolean", describe: "Append the blocks to each module's moved.tf" },
      out: { ...text, describe: "Put all blocks in this file of the root module instead" },
      format: {
        ...text,
        choices: ["text", "json", "blocks"] as const,
        default: "text" as const,
        describe: "What to print",
      },
      state: { ...text, describe: "A state file, or - for standard input (default: the local state)" },
      workspace: { ...text, describe: "The workspace (default: the selected one)" },
      var: { ...text, describe: "Set a variable, as NAME=VALUE (repeatable)" },
      "var-file": { ...text, describe: "Load a variable file (repeatable)" },
      binary: { ...text, choices: ["terraform", "tofu"] as const, describe: "Whose rules apply (default: detected)" },
    })
    .nargs("state", 1)
    .check((flags) => {
      const repeated = ["out", "format", "state", "workspace", "binary"].find((name) => Array.isArray(flags[name]));
      if (repeated) throw new InputError({ summary: `--${repeated} is given more than once.`, remedy: "Keep one." });
      return true;
    })
    .example("$0 suggest", "Report what moved")
    .example("$0 suggest --write", "Also write the blocks")
    .example("terraform state pull | $0 suggest --state -", "Read a remote state");
}

export type SuggestFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function suggestCommand(args: readonly string[]): CommandModule<object, SuggestFlags> {
  return {
    command: ["suggest [dir]", "$0"],
    describe: "Pair the objects of a state with the addresses of the configuration",
    builder: defineOptions,
    // Loaded late, so that --help and --version are quick.
    handler: async (flags) => (await import("./suggest.ts")).runSuggest(flags, variableOptions(args), args),
  };
}

/** The two flags override each other in the order given, which the parsed flags no longer show. */
function variableOptions(args: readonly string[]): VariableOption[] {
  return args.flatMap((arg, index): VariableOption[] => {
    const [, flag, value = args[index + 1] ?? ""] = /^--(var|var-file)(?:=(.*))?$/s.exec(arg) ?? [];
    if (flag !== "var") return flag ? [{ file: value }] : [];
    const equals = value.indexOf("=");
    if (equals < 1)
      throw new InputError({ summary: "--var takes NAME=VALUE.", remedy: "For example: --var environment=prod" });
    return [{ name: value.slice(0, equals), value: value.slice(equals + 1) }];
  });
}
