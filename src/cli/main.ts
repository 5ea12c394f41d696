import yargs from "yargs";
import packageJson from "../../package.json" with { type: "json" };
import { InputError } from "../model/diagnostic.ts";
import { renderDiagnostic } from "../output/terminal.ts";
import { checkCommand } from "./check-options.ts";
import { completionCommand } from "./completion.ts";
import { explainCommand } from "./explain-options.ts";
import type { Job } from "./flags.ts";
import { pruneCommand } from "./prune-options.ts";
import { releaseCommand } from "./release-options.ts";
import { suggestCommand } from "./suggest-options.ts";
import { verifyCommand } from "./verify-options.ts";

/** Runs the command line, and gives its exit code. */
export async function main(given: readonly string[]): Promise<number> {
  // Flags get copied from a Terraform command line, which gives them one dash.
  const args = given.map((arg) => arg.replace(/^-(?=(?:var|var-file|state)(?:=|$))/, "--"));
  // A reader such as `head` may close the pipe. Files are written before anything is printed.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.stderr.write(`Error: Standard output cannot be written (${error.code}).\n`);
    process.exit(2);
  });
  process.stderr.on("error", () => {});
  // Given an async handler, yargs would first lay out the whole help, in case it fails.
  let job: Job | undefined;
  const start = (chosen: Job) => {
    job = chosen;
  };
  try {
    await yargs(args)
      .scriptName("tfmoved")
      .usage("Finds what a Terraform or OpenTofu refactoring moved, and writes the moved blocks.")
      .command(suggestCommand(args, start))
      .command(checkCommand(args, start))
      .command(releaseCommand(args, start))
      .command(explainCommand(args, start))
      .command(verifyCommand(args, start))
      .command(pruneCommand(args, start))
      .command(completionCommand(start))
      .parserConfiguration({
        "dot-notation": false,
        "camel-case-expansion": false,
        "parse-numbers": false,
        "parse-positional-numbers": false,
      })
      .strict()
      .detectLocale(false)
      .version(packageJson.version)
      .alias("help", "h")
      .wrap(Math.min(100, process.stdout.columns ?? 100))
      .exitProcess(false)
      .fail((message, error) => {
        if (error && error.name !== "YError") throw error;
        throw new InputError({ summary: `${message.replace(/\s+/g, " ")}.`, remedy: "See `tfmoved --help`." });
      })
      .parseAsync();
    return (await job?.()) ?? 0;
  } catch (error) {
    const bug = `tfmoved has hit a bug. Please report it with this trace:\n${error instanceof Error ? error.stack : error}\n`;
    process.stderr.write(
      error instanceof InputError ? renderDiagnostic("Error", error.diagnostic, process.cwd()) : bug,
    );
    return 2;
  }
}
