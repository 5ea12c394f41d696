import type { Argv, CommandModule } from "yargs";
import { type Job, refuseRepeats, TEXT } from "./flags.ts";
import { ANSWER_FLAGS } from "./request-options.ts";

function defineOptions(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The module" })
    .options({
      base: { ...TEXT, describe: "The last release, as a git ref or a folder (default: the highest version tag)" },
      "tag-prefix": { ...TEXT, describe: "What stands before the version in its tags, as vpc/ in vpc/v1.2.0" },
      write: { type: "boolean", describe: "Append the blocks to each module's moved.tf, and save the answers" },
      check: { type: "boolean", describe: "Exit 1 on a missing move, an open question or a faulty block" },
      "allow-deleted-blocks": { type: "boolean", describe: "Let --check pass although shipped blocks are gone" },
      format: {
        ...TEXT,
        choices: ["text", "json", "markdown"] as const,
        default: "text" as const,
        describe: "What to print; markdown gives upgrade notes",
      },
      ...ANSWER_FLAGS,
      binary: {
        ...TEXT,
        choices: ["terraform", "tofu"] as const,
        describe: "Whose rules apply (default: terraform, unless a .tofu file has no .tf twin)",
      },
    })
    .conflicts({ check: "write" })
    .check(refuseRepeats("base", "tag-prefix", "format", "binary"))
    .example("$0 release --write", "Add the blocks that this release needs")
    .example("$0 release --check", "Fail a release that lacks one")
    .example("$0 release --format markdown", "Print upgrade notes");
}

export type ReleaseFlags = ReturnType<typeof defineOptions> extends Argv<infer Flags> ? Flags : never;

export function releaseCommand(
  args: readonly string[],
  start: (job: Job) => void,
): CommandModule<object, ReleaseFlags> {
  return {
    command: "release [dir]",
    describe: "Compare a module with its last release, and ship the moves with it",
    builder: defineOptions,
    handler: (flags) => start(async () => (await import("./release.ts")).runRelease(flags, args)),
  };
}
