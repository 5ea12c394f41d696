import type { Argv, CommandModule } from "yargs";
import { type Job, refuseRepeats, TEXT } from "./flags.ts";
import { REQUEST_CONFLICTS, REQUEST_FLAGS, REQUEST_SINGLES } from "./request-options.ts";

function defineOptions(command: Argv) {
  return command
    .positional("address", { type: "string", demandOption: true, describe: "An old or a new address" })
    .positional("other", { type: "string", describe: "An address on the other side, to compare it with" })
    .options({
      dir: { ...TEXT, describe: "The root module (default: here); repeat it for several between which objects moved" },
      format: { ...TEXT, choices: ["text", "json"] as const, default: "text" as const, describe: "What to print" },
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("format", "address", "other", ...REQUEST_SINGLES))
    .example("$0 explain 'aws_subnet.private[0]'", "Why it was paired, asked about or left")
    .example("$0 explain aws_vpc.old aws_vpc.new", "Why these two were paired, or were not");
}

export type ExplainFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function explainCommand(
  args: readonly string[],
  start: (job: Job) => void,
): CommandModule<object, ExplainFlags> {
  return {
    command: "explain <address> [other]",
    describe: "Show why an object was paired, or why two were not",
    builder: defineOptions,
    handler: (flags) => start(async () => (await import("./explain.ts")).runExplain(flags, args)),
  };
}
