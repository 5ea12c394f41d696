import type { Argv, CommandModule } from "yargs";
import { INPUT_FLAGS, type Job, refuseRepeats, TEXT } from "./flags.ts";

function defineOptions(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The root module" })
    .options({
      format: { ...TEXT, choices: ["text", "json"] as const, default: "text" as const, describe: "What to print" },
      plan: { ...TEXT, describe: "Judge this plan, binary or JSON, and make none" },
      refresh: { type: "boolean", describe: "Read the real objects first (default); --no-refresh trusts the state" },
      ...INPUT_FLAGS,
    })
    .conflicts({ plan: ["var", "var-file", "refresh"] })
    .check(refuseRepeats("format", "plan", "workspace", "binary"))
    .example("$0 verify", "Plan, and say what becomes of each move")
    .example("$0 verify --plan tfplan", "Judge the plan that you will apply");
}

export type VerifyFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function verifyCommand(args: readonly string[], start: (job: Job) => void): CommandModule<object, VerifyFlags> {
  return {
    command: "verify [dir]",
    describe: "Prove the moves by a real plan, which is never applied",
    builder: defineOptions,
    handler: (flags) => start(async () => (await import("./verify.ts")).runVerify(flags, args)),
  };
}
