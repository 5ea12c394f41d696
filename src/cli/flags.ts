import type { VariableOption } from "../engine/index.ts";
import { InputError } from "../model/diagnostic.ts";

/** What a command line asks for. It gives the exit code. */
export type Job = () => Promise<number>;

export const TEXT = { type: "string", requiresArg: true } as const;

/** What every command needs to see the configuration as Terraform does. */
export const INPUT_FLAGS = {
  workspace: { ...TEXT, describe: "The workspace (default: the selected one)" },
  var: { ...TEXT, describe: "Set a variable, as NAME=VALUE (repeatable)" },
  "var-file": { ...TEXT, describe: "Load a variable file (repeatable)" },
  binary: {
    ...TEXT,
    choices: ["terraform", "tofu", "terragrunt"] as const,
    describe: "The program that you run (default: detected)",
  },
} as const;

/** A check for yargs, which would turn a repeated flag into a list. */
export function refuseRepeats(...names: readonly string[]): (flags: Readonly<Record<string, unknown>>) => true {
  return (flags) => {
    const repeated = names.find((name) => Array.isArray(flags[name]));
    if (repeated) throw new InputError({ summary: `--${repeated} is given more than once.`, remedy: "Keep one." });
    return true;
  };
}

/** The two flags override each other in the order given, which the parsed flags no longer show. */
export function variableOptions(args: readonly string[]): VariableOption[] {
  return args.flatMap((arg, index): VariableOption[] => {
    const [, flag, value = args[index + 1] ?? ""] = /^--(var|var-file)(?:=(.*))?$/s.exec(arg) ?? [];
    if (flag !== "var") return flag ? [{ file: value }] : [];
    const equals = value.indexOf("=");
    if (equals < 1)
      throw new InputError({ summary: "--var takes NAME=VALUE.", remedy: "For example: --var environment=prod" });
    return [{ name: value.slice(0, equals), value: value.slice(equals + 1) }];
  });
}
